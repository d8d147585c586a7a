struct Watch {
    votes: atomic<u32>,
    usual_miss: f32,
    cuts: array<u32, 2>,
    tiles: array<u32>,
}
