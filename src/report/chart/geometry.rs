//! Places and sizes on a chart, in points from its top left corner.

#[derive(Clone, Copy, Default)]
pub struct Spot {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

/// Where an axis runs. An upright one starts at the bottom, so its `start` is the larger.
#[derive(Clone, Copy)]
pub struct Extent {
    pub start: f64,
    pub end: f64,
}

pub const fn spot(x: f64, y: f64) -> Spot {
    Spot { x, y }
}

impl Spot {
    pub fn moved(self, right: f64, down: f64) -> Self {
        spot(self.x + right, self.y + down)
    }
}

impl Extent {
    pub fn length(self) -> f64 {
        (self.end - self.start).abs()
    }

    pub fn middle(self) -> f64 {
        self.start.midpoint(self.end)
    }
}
