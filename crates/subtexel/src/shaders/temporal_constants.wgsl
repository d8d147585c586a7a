// The constants of temporal.wgsl. `python -m subtexel_train fit-temporal` rewrites the values.
//
// Confidence and sample weights share a unit: a sample on a pixel's centre weighs 1. Doubt is its
// inverse, so doubt of 0.25 leaves any history worth at most four such samples.

// A sample's weight halves this many times per square output pixel of distance.
const SAMPLE_FOCUS = 3.55;
// The weight of the interpolated samples at full doubt.
const SMOOTH_WEIGHT_IN_DOUBT = 1.07;
// How far samples are read as corrections to the history, and the confidence that gives half.
const CORRECTION_AT_REST = 0.582;
const CORRECTION_IN_MOTION = 0.682;
const CORRECTION_CONFIDENCE = 0.626;

// How fast doubt dims samples brighter than the history, and a floor as a share of brightness.
const GLARE_IN_DOUBT = 0.787;
const GLARE_FLOOR = 0.000293;

// Doubt per square pixel of resampling blur, and more where the history has fine detail.
const BLUR_DOUBT = 0.238;
const DETAIL_DOUBT = 20.6;
// Doubt where a nearer surface has moved away, and the squared pixels of motion that give half.
const UNCOVERED_DOUBT = 32.9;
const UNCOVERED_MOTION = 18.9;
// Doubt where the history was following other motion.
const TURN_DOUBT = 0.0821;
// More where the motion jumps and the samples disagree with the history, as with a false vector.
const JOLT_DOUBT = 100.0;
// Doubt where two layers slide past each other, and the pixels a frame that give half.
const PARALLAX_DOUBT = 2.96;
const PARALLAX_MOTION = 6.01;
// Doubt per unit of squared surprise in the samples' mean. It counts for less at rest, and grows
// faster when large.
const MEAN_DOUBT = 4.8;
const SURPRISE_AT_REST = 0.623;
const SURPRISE_GROWTH = 6.2;
// Doubt per unit of squared drift, and when a miss repeats the drift's sign; less of both at rest.
const DRIFT_DOUBT = 0.0347;
const REPEAT_DOUBT = 2.29;
const DRIFT_AT_REST = 0.43;
// The miss, in deviations of the aliasing, that counts as half; and the rate of its running mean.
const DRIFT_MISS = 0.0981;
const DRIFT_RATE = 0.584;
// Doubt per unit of the history's squared distance from the samples' range.
const STRAY_DOUBT = 0.346;
// Doubt is scaled by render pixels per output pixel, to this power.
const DOUBT_BY_AREA = 0.556;
// How fast doubt pulls the history into the samples' range.
const CLAMP_BY_DOUBT = 1.27;
// The output pixels a frame at which a cell is half in motion.
const REST_MOTION = 0.00217;

// Aliasing is what the samples may differ by with nothing changed. It is estimated from their
// range, from the history's detail, and from a running mean.
const RANGE_ALIASING = 0.197;
const DETAIL_ALIASING = 103.0;
// The confidence, per render pixel in an output pixel, at which that detail counts for a quarter.
const DETAIL_CONFIDENCE = 6.13;
// Geometry aliases more than filtered textures: the factors at a depth edge, and half an edge.
const EDGE_ALIASING = 4.38;
const EDGE_MEMORY = 11.9;
const EDGE_OCTAVES = 0.145;
// The running mean of aliasing: what feeds it, its rate, and how fast doubt makes it forget.
const RANGE_MEMORY = 1.5;
const SAMPLE_MEMORY = 8.85;
const MEMORY_RATE = 0.129;
const FORGET_BY_DOUBT = 0.135;
// The most that feeds it: a multiple of itself, a floor, and more at a depth edge.
const MEMORY_GROWTH = 38.9;
const MEMORY_START = 0.253;
const EDGE_CREDIT = 28.6;

// Per render pixel in an output pixel: confidence gained each frame besides the samples', the
// level past which a resting pixel compounds it so as to settle, and the most it can have.
const CONFIDENCE_GAIN = 0.0652;
const SETTLING_CONFIDENCE = 8.42;
const MAX_CONFIDENCE = 157.0;

const SETTLING_RATE = 0.16;

