//! What both plain loops need: dice, their input, and histograms.

use std::io::Read;

/// Xoshiro256++.
pub struct Rng([u64; 4]);

impl Rng {
    pub fn new() -> Self {
        Self([
            0x9e3779b97f4a7c15,
            0xbf58476d1ce4e5b9,
            0x94d049bb133111eb,
            0x2545f4914f6cdd1d,
        ])
    }

    pub fn die(&mut self, faces: i32) -> i32 {
        let s = &mut self.0;
        let draw = s[0].wrapping_add(s[3]).rotate_left(23).wrapping_add(s[0]);
        let t = s[1] << 17;
        s[2] ^= s[0];
        s[3] ^= s[1];
        s[1] ^= s[2];
        s[0] ^= s[3];
        s[2] ^= t;
        s[3] = s[3].rotate_left(45);
        ((draw as u128 * faces as u128) >> 64) as i32 + 1
    }

    pub fn roll(&mut self, [count, faces, times, plus]: Dice) -> i32 {
        (0..count).map(|_| self.die(faces)).sum::<i32>() * times + plus
    }
}

/// Count, faces, multiplier, constant.
pub type Dice = [i32; 4];

/// The trials, and then a case as the numbers in its `.txt` file.
pub struct Input(std::vec::IntoIter<i32>);

impl Input {
    pub fn from_stdin() -> Self {
        let mut text = String::new();
        std::io::stdin().read_to_string(&mut text).unwrap();
        Self(
            text.split_whitespace()
                .map(|n| n.parse().unwrap())
                .collect::<Vec<_>>()
                .into_iter(),
        )
    }

    pub fn take<const N: usize>(&mut self) -> [i32; N] {
        std::array::from_fn(|_| self.0.next().unwrap())
    }

    pub fn list<const N: usize>(&mut self) -> Vec<[i32; N]> {
        let [length] = self.take();
        (0..length).map(|_| self.take()).collect()
    }
}

/// Histograms of the winner, the rounds, and each unit's losses and first `kept` tallies.
pub struct Record {
    kept: usize,
    histograms: Vec<[u64; 1024]>,
}

impl Record {
    pub fn new(units: usize, kept: usize) -> Self {
        Self {
            kept,
            histograms: vec![[0; 1024]; 2 + units * (kept + 1)],
        }
    }

    /// `standing_sides` has a bit for each side. A unit's row is its losses, then its tallies.
    pub fn add<const N: usize>(&mut self, standing_sides: usize, rounds: i32, units: &[[i32; N]]) {
        self.histograms[0][standing_sides] += 1;
        self.histograms[1][rounds as usize] += 1;
        for (row, histograms) in units
            .iter()
            .zip(self.histograms[2..].chunks_mut(self.kept + 1))
        {
            for (&value, histogram) in row.iter().zip(histograms) {
                histogram[value as usize] += 1;
            }
        }
    }

    pub fn print(&self) {
        println!("{:?}", self.histograms);
    }
}
