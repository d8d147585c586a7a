//! A stroke font of capitals and digits.

use glam::{Vec2, vec2};

/// Glyphs lie on a grid from (0, 0) at the top left to (4, 6).
pub(super) const HEIGHT: f32 = 6.0;
/// From one glyph to the next.
pub(super) const ADVANCE: f32 = 6.0;

/// The straight pieces of a glyph; none for an unknown character.
pub(super) fn segments(character: char) -> impl Iterator<Item = [Vec2; 2]> {
    strokes(character).split(' ').flat_map(|stroke| {
        let point = |digits: &[u8]| vec2((digits[0] - b'0').into(), (digits[1] - b'0').into());
        let pairs = stroke.as_bytes().windows(4).step_by(2);
        pairs.map(move |digits| [point(digits), point(&digits[2..])])
    })
}

/// Polylines apart by spaces, two digits to a point.
fn strokes(character: char) -> &'static str {
    match character {
        'A' => "062046 1434",
        'B' => "3342413000063645443303",
        'C' => "4130100105163645",
        'D' => "00304145360600",
        'E' => "40000646 0333",
        'F' => "400006 0333",
        'G' => "41301001051636454323",
        'H' => "0006 4046 0343",
        'I' => "1030 2026 1636",
        'J' => "4045361605",
        'K' => "0006 4004 1346",
        'L' => "000646",
        'M' => "0600234046",
        'N' => "06004640",
        'O' => "103041453616050110",
        'P' => "06003041423303",
        'Q' => "103041453616050110 2446",
        'R' => "06003041423303 2346",
        'S' => "413010010213334445361605",
        'T' => "0040 2026",
        'U' => "000516364540",
        'V' => "002640",
        'W' => "0016223640",
        'X' => "0046 4006",
        'Y' => "002340 2326",
        'Z' => "00400646",
        '0' => "103041453616050110 3115",
        '1' => "112026 1636",
        '2' => "01103041420646",
        '3' => "0040223243453606",
        '4' => "36300444",
        '5' => "4000023243453606",
        '6' => "30100105163645443303",
        '7' => "004016",
        '8' => "13020110304142331304051636454433",
        '9' => "16364541301001021343",
        '-' => "1333",
        _ => "",
    }
}
