// The constants of temporal.wgsl. `python -m subtexel_train fit-temporal` rewrites the values.
//
// Confidence and sample weights share a unit: a sample on a pixel's centre weighs 1. Doubt is its
// inverse, so doubt of 0.25 leaves any history worth at most four such samples.

// A sample's weight halves this many times per square output pixel of distance.
const SAMPLE_FOCUS = 3.32;
// The weight of the interpolated samples at full doubt.
const SMOOTH_WEIGHT_IN_DOUBT = 2.22;
// How far samples are read as corrections to the history, and the confidence that gives half.
const CORRECTION_AT_REST = 0.597;
const CORRECTION_IN_MOTION = 0.976;
const CORRECTION_CONFIDENCE = 1.14;

// How fast doubt dims samples brighter than the history, and a floor as a share of brightness.
const GLARE_IN_DOUBT = 2.19;
const GLARE_FLOOR = 0.000686;

// Doubt per square pixel of resampling blur, and more where the history has fine detail.
const BLUR_DOUBT = 0.158;
const DETAIL_DOUBT = 30.4;
// Doubt where a nearer surface has moved away, and the squared pixels of motion that give half.
const UNCOVERED_DOUBT = 16.3;
const UNCOVERED_MOTION = 27.2;
// Doubt where the history was following other motion.
const TURN_DOUBT = 0.127;
// Doubt where two layers slide past each other, and the pixels a frame that give half.
const PARALLAX_DOUBT = 1.68;
const PARALLAX_MOTION = 8.67;
// Doubt per unit of squared surprise in the samples' mean. It counts for less at rest, and grows
// faster when large.
const MEAN_DOUBT = 5.59;
const SURPRISE_AT_REST = 0.336;
const SURPRISE_GROWTH = 4.69;
// Doubt per unit of squared drift, and when a miss repeats the drift's sign; less of both at rest.
const DRIFT_DOUBT = 0.172;
const REPEAT_DOUBT = 2.99;
const DRIFT_AT_REST = 0.419;
// The miss, in deviations of the aliasing, that counts as half; and the rate of its running mean.
const DRIFT_MISS = 0.132;
const DRIFT_RATE = 0.616;
// Doubt is scaled by render pixels per output pixel, to this power.
const DOUBT_BY_AREA = 0.322;
// How fast doubt pulls the history into the samples' range.
const CLAMP_BY_DOUBT = 3.16;
// The output pixels a frame at which a cell is half in motion.
const REST_MOTION = 0.00775;

// Aliasing is what the samples may differ by with nothing changed. It is estimated from their
// range, from the history's detail, and from a running mean.
const RANGE_ALIASING = 0.537;
const DETAIL_ALIASING = 66.4;
// Geometry aliases more than filtered textures: the factors at a depth edge, and half an edge.
const EDGE_ALIASING = 2.94;
const EDGE_MEMORY = 7.33;
const EDGE_OCTAVES = 0.0556;
// The running mean of aliasing: what feeds it, its rate, and how fast doubt makes it forget.
const RANGE_MEMORY = 0.968;
const SAMPLE_MEMORY = 18.1;
const MEMORY_RATE = 0.0665;
const FORGET_BY_DOUBT = 0.427;

// Per render pixel in an output pixel: confidence gained each frame besides the samples', the
// level past which a resting pixel compounds it so as to settle, and the most it can have.
const CONFIDENCE_GAIN = 0.444;
const SETTLING_CONFIDENCE = 7.12;
const MAX_CONFIDENCE = 91.8;
const SETTLING_RATE = 0.309;
