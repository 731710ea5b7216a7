//! A square matrix, with as much of linear algebra as a step of Newton's method needs.

use std::ops::{Index, IndexMut};

#[derive(Clone)]
pub struct Matrix(Vec<Vec<f64>>);

impl Matrix {
    pub fn zero(size: usize) -> Self {
        Self(vec![vec![0.0; size]; size])
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.0[row]
    }

    pub fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.0[row]
    }

    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.0.iter().map(|row| dot(row, vector)).collect()
    }

    /// By Gauss and Jordan, in place. It needs no pivoting if each column's diagonal outweighs the rest of it.
    pub fn inverse(mut self) -> Self {
        for pivot in 0..self.size() {
            let divisor = std::mem::replace(&mut self.0[pivot][pivot], 1.0);
            let scaled: Vec<f64> = self.0[pivot].iter().map(|it| it / divisor).collect();
            for row in &mut self.0 {
                let factor = std::mem::take(&mut row[pivot]);
                for (entry, above) in row.iter_mut().zip(&scaled) {
                    *entry -= factor * above;
                }
            }
            self.0[pivot] = scaled;
        }
        self
    }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Index<[usize; 2]> for Matrix {
    type Output = f64;

    fn index(&self, [row, column]: [usize; 2]) -> &f64 {
        &self.0[row][column]
    }
}

impl IndexMut<[usize; 2]> for Matrix {
    fn index_mut(&mut self, [row, column]: [usize; 2]) -> &mut f64 {
        &mut self.0[row][column]
    }
}
