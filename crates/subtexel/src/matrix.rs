//! The little 4×4 algebra that cameras need, in doubles, since far-off cameras cancel digits.

/// A list of columns.
pub(crate) type Matrix = [[f64; 4]; 4];

pub(crate) fn widen(matrix: [[f32; 4]; 4]) -> Matrix {
    matrix.map(|column| column.map(f64::from))
}

pub(crate) fn narrow(matrix: Matrix) -> [[f32; 4]; 4] {
    matrix.map(|column| column.map(|value| value as f32))
}

pub(crate) fn product(left: Matrix, right: Matrix) -> Matrix {
    right.map(|column| [0, 1, 2, 3].map(|row| (0..4).map(|k| left[k][row] * column[k]).sum()))
}

/// By Gauss-Jordan elimination on columns. `None` if the matrix is singular or not finite.
pub(crate) fn inverse(mut matrix: Matrix) -> Option<Matrix> {
    let mut inverse = [0, 1, 2, 3].map(|column| [0, 1, 2, 3].map(|row| f64::from(column == row)));
    for step in 0..4 {
        let size = |column: usize| matrix[column][step].abs();
        let pivot = (step..4).max_by(|&a, &b| size(a).total_cmp(&size(b)))?;
        matrix.swap(step, pivot);
        inverse.swap(step, pivot);
        let factors = matrix.map(|column| column[step]);
        for side in [&mut matrix, &mut inverse] {
            let unit = side[step].map(|value| value / factors[step]);
            for (column, factor) in side.iter_mut().zip(factors) {
                *column = [0, 1, 2, 3].map(|row| column[row] - factor * unit[row]);
            }
            side[step] = unit;
        }
    }
    let is_finite = inverse.as_flattened().iter().all(|value| value.is_finite());
    is_finite.then_some(inverse)
}
