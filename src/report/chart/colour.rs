//! Colours that stay apart under each kind of colour blindness.

#[derive(Clone, Copy, PartialEq)]
pub struct Colour(pub u8, pub u8, pub u8);

impl Colour {
    pub const INK: Self = Self(0x1c, 0x21, 0x28);
    pub const QUIET: Self = Self(0x57, 0x60, 0x6a);
    pub const GREY: Self = Self(0x9a, 0xa2, 0xab);
    pub const RULE: Self = Self(0xe3, 0xe6, 0xea);
    pub const PAPER: Self = Self(0xff, 0xff, 0xff);

    /// The palette of Okabe and Ito, without its yellow, which is faint on white.
    pub const SERIES: [Self; 7] = [
        Self(0x00, 0x72, 0xb2),
        Self(0xd5, 0x5e, 0x00),
        Self(0x00, 0x9e, 0x73),
        Self(0xcc, 0x79, 0xa7),
        Self(0xe6, 0x9f, 0x00),
        Self(0x56, 0xb4, 0xe9),
        Self(0x22, 0x22, 0x22),
    ];

    pub fn series(number: usize) -> Self {
        Self::SERIES[number % Self::SERIES.len()]
    }

    /// From orange at -1, through nearly white at 0, to blue at 1.
    pub fn shade(level: f64) -> Self {
        let orange = Self(0xc2, 0x4e, 0x00);
        let blue = Self(0x05, 0x55, 0x94);
        let strongest = if level < 0.0 { orange } else { blue };
        Self(0xf6, 0xf8, 0xfa).toward(strongest, level.abs().min(1.0))
    }

    pub fn toward(self, other: Self, share: f64) -> Self {
        let mix = |from: u8, to: u8| {
            (f64::from(from) + (f64::from(to) - f64::from(from)) * share).round() as u8
        };
        Self(
            mix(self.0, other.0),
            mix(self.1, other.1),
            mix(self.2, other.2),
        )
    }

    /// Whichever of white and black has the greater contrast with it, by the luminance of WCAG.
    pub fn ink(self) -> Self {
        let linear = |part: u8| ((f64::from(part) / 255.0 + 0.055) / 1.055).powf(2.4);
        let luminance = 0.2126 * linear(self.0) + 0.7152 * linear(self.1) + 0.0722 * linear(self.2);
        if luminance < 0.18 {
            Self::PAPER
        } else {
            Self(0, 0, 0)
        }
    }
}

impl serde::Serialize for Colour {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("#{:02x}{:02x}{:02x}", self.0, self.1, self.2))
    }
}
