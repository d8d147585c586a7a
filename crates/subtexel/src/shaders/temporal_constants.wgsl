// The constants of temporal.wgsl. `python -m subtexel_train fit-temporal` rewrites the values.
//
// Confidence and sample weights share a unit: a sample on a pixel's centre weighs 1. Doubt is its
// inverse, so doubt of 0.25 leaves any history worth at most four such samples.

// A sample's weight halves this many times per square output pixel of distance.
const SAMPLE_FOCUS = 3.61;
// The weight of the interpolated samples at full doubt.
const SMOOTH_WEIGHT_IN_DOUBT = 0.651;
// How far samples are read as corrections to the history, and the confidence that gives half.
const CORRECTION_AT_REST = 0.568;
const CORRECTION_IN_MOTION = 0.758;
const CORRECTION_CONFIDENCE = 0.416;

// How fast doubt dims samples brighter than the history, and a floor as a share of brightness.
const GLARE_IN_DOUBT = 0.759;
const GLARE_FLOOR = 0.000855;

// Doubt per square pixel of resampling blur, and more where the history has fine detail.
const BLUR_DOUBT = 0.551;
const DETAIL_DOUBT = 29.2;
// Doubt where a nearer surface has moved away, and the squared pixels of motion that give half.
const UNCOVERED_DOUBT = 20.2;
const UNCOVERED_MOTION = 15.9;
// Doubt where the history was following other motion.
const TURN_DOUBT = 0.606;
// More where the motion jumps and the samples disagree with the history, as with a false vector.
const JOLT_DOUBT = 100.0;
// Doubt where two layers slide past each other, and the pixels a frame that give half.
const PARALLAX_DOUBT = 4.72;
const PARALLAX_MOTION = 7.08;
// Doubt per unit of squared surprise in the samples' mean. It counts for less at rest, and grows
// faster when large.
const MEAN_DOUBT = 4.35;
const SURPRISE_AT_REST = 1.22;
const SURPRISE_GROWTH = 5.21;
// Doubt per unit of squared drift, and when a miss repeats the drift's sign; less of both at rest.
const DRIFT_DOUBT = 0.0225;
const REPEAT_DOUBT = 2.63;
const DRIFT_AT_REST = 0.5;
// The miss, in deviations of the aliasing, that counts as half; and the rate of its running mean.
const DRIFT_MISS = 0.0712;
const DRIFT_RATE = 0.614;
// Doubt per unit of the history's squared distance from the samples' range.
const STRAY_DOUBT = 0.177;
// Doubt is scaled by render pixels per output pixel, to this power.
const DOUBT_BY_AREA = 0.704;
// How fast doubt pulls the history into the samples' range.
const CLAMP_BY_DOUBT = 0.321;
// The output pixels a frame at which a cell is half in motion.
const REST_MOTION = 0.00579;

// Aliasing is what the samples may differ by with nothing changed. It is estimated from their
// range, from the history's detail, and from a running mean.
const RANGE_ALIASING = 0.119;
const DETAIL_ALIASING = 95.1;
// The confidence, per render pixel in an output pixel, at which that detail counts for a quarter.
const DETAIL_CONFIDENCE = 8.09;
// Geometry aliases more than filtered textures: the factors at a depth edge, and half an edge.
const EDGE_ALIASING = 3.72;
const EDGE_MEMORY = 6.48;
const EDGE_OCTAVES = 1.01;
// The running mean of aliasing: what feeds it, its rate, and how fast doubt makes it forget.
const RANGE_MEMORY = 1.4;
const SAMPLE_MEMORY = 20.0;
const MEMORY_RATE = 0.154;
const FORGET_BY_DOUBT = 0.0134;
// The most that feeds it: a multiple of itself, a floor, and more at a depth edge.
const MEMORY_GROWTH = 152.0;
const MEMORY_START = 2.47;
const EDGE_CREDIT = 47.3;

// Per render pixel in an output pixel: confidence gained each frame besides the samples', the
// level past which a resting pixel compounds it so as to settle, and the most it can have.
const CONFIDENCE_GAIN = 0.289;
const SETTLING_CONFIDENCE = 7.18;
const MAX_CONFIDENCE = 130.0;

const SETTLING_RATE = 0.2;

