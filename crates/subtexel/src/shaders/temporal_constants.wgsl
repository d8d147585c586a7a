// The constants of temporal.wgsl. `python -m subtexel_train fit-temporal` rewrites the values.
//
// Confidence and sample weights share a unit: a sample on a pixel's centre weighs 1. Doubt is its
// inverse, so doubt of 0.25 leaves any history worth at most four such samples.

// A sample's weight halves this many times per square output pixel of distance.
const SAMPLE_FOCUS = 3.67;
// The weight of the interpolated samples: always, at full doubt, and with no history at all.
const SMOOTH_WEIGHT = 0.000128;
const SMOOTH_WEIGHT_IN_DOUBT = 0.585;
const SMOOTH_WEIGHT_AT_START = 2.95;
// How far samples are read as corrections to the history, and the confidence that gives half.
const CORRECTION_AT_REST = 0.618;
const CORRECTION_IN_MOTION = 1.04;
const CORRECTION_CONFIDENCE = 1.41;

// Doubt per square pixel of resampling blur, and more where the history has fine detail.
const BLUR_DOUBT = 0.229;
const DETAIL_DOUBT = 6.87;
// Doubt where a nearer surface has moved away, and the squared pixels of motion that give half.
const UNCOVERED_DOUBT = 22.0;
const UNCOVERED_MOTION = 12.7;
// Doubt where the history was following other motion.
const TURN_DOUBT = 0.207;
// Doubt where two layers slide past each other, and the pixels a frame that give half.
const PARALLAX_DOUBT = 1.44;
const PARALLAX_MOTION = 9.11;
// Doubt per unit of squared surprise: in the samples' mean, in each sample, and in each pixel
// outside the samples' range. Surprise counts for less at rest, and grows faster when large.
const MEAN_DOUBT = 2.34;
const SAMPLE_DOUBT = 0.000344;
const RANGE_DOUBT = 0.0168;
const SURPRISE_AT_REST = 0.099;
const SURPRISE_GROWTH = 0.694;
// Doubt is scaled by render pixels per output pixel, to this power.
const DOUBT_BY_AREA = 0.166;
// How fast doubt pulls the history into the samples' range, and how much it blurs it.
const CLAMP_BY_DOUBT = 4.33;
const BLUR_BY_DOUBT = 0.0384;
// The output pixels a frame at which a cell is half in motion.
const REST_MOTION = 0.0489;

// Aliasing is what the samples may differ by with nothing changed. It is estimated from their
// range, from the history's detail, and from a running mean; the floor is a share of brightness.
const RANGE_ALIASING = 0.181;
const DETAIL_ALIASING = 3.83;
const ALIASING_FLOOR = 0.000632;
// Exposed brightness under which differences stop being judged relatively.
const DARK = 0.0409;
// The running mean: what feeds it, its rate, and what makes it forget.
const RANGE_MEMORY = 1.18;
const SAMPLE_MEMORY = 1.18;
const MEMORY_RATE = 0.103;
const FORGET_BY_DOUBT = 0.0594;
const FORGET_WHEN_UNCOVERED = 0.0281;

// Per render pixel in an output pixel: confidence gained each frame besides the samples', the
// level past which a resting pixel compounds it so as to settle, and the most it can have.
const CONFIDENCE_GAIN = 0.303;
const SETTLING_CONFIDENCE = 11.4;
const MAX_CONFIDENCE = 105.0;
const SETTLING_RATE = 0.118;
