//! Operations on whole numbers, shared by dice, rules and every engine.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    /// What [`Operator::Divide`] leaves.
    Remainder,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Differs,
    AtLeast,
    Greater,
    And,
    Or,
    Xor,
    /// The place of the left's set bit that has as many set bits below it as the right says.
    NthBit,
    /// How many bits both have set.
    SharedBits,
}

impl Operator {
    /// The comparisons as they are written, each before any that it starts with.
    pub const COMPARISONS: [(&str, Self); 10] = [
        ("<=", Self::AtMost),
        (">=", Self::AtLeast),
        ("==", Self::Equal),
        ("!=", Self::Differs),
        ("≤", Self::AtMost),
        ("≥", Self::AtLeast),
        ("≠", Self::Differs),
        ("<", Self::Less),
        (">", Self::Greater),
        ("=", Self::Equal),
    ];

    /// `None` on overflow or a division by zero.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        let rounds_up = |rest: i64| rest != 0 && (rest < 0) != (b < 0);
        Some(match self {
            Self::Add => a.checked_add(b)?,
            Self::Subtract => a.checked_sub(b)?,
            Self::Multiply => a.checked_mul(b)?,
            Self::Divide => a.checked_div(b)? - i64::from(rounds_up(a % b)),
            Self::Remainder => a
                .checked_rem(b)
                .map(|rest| if rounds_up(rest) { rest + b } else { rest })?,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Less => i64::from(a < b),
            Self::AtMost => i64::from(a <= b),
            Self::Equal => i64::from(a == b),
            Self::Differs => i64::from(a != b),
            Self::AtLeast => i64::from(a >= b),
            Self::Greater => i64::from(a > b),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::NthBit => i64::from(
                (0..b & 63)
                    .fold(a, |bits, _| bits & bits.wrapping_sub(1))
                    .trailing_zeros(),
            ),
            Self::SharedBits => i64::from((a & b).count_ones()),
        })
    }

    /// How it is written in a listing of the IR.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Min => "min",
            Self::Max => "max",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Equal => "==",
            Self::Differs => "!=",
            Self::AtLeast => ">=",
            Self::Greater => ">",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
            Self::NthBit => "nth_bit",
            Self::SharedBits => "shared_bits",
        }
    }

    /// The comparison that holds whenever this one does not. `None` if this is no comparison.
    pub fn negated(self) -> Option<Self> {
        Some(match self {
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Equal => Self::Differs,
            Self::Differs => Self::Equal,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
            _ => return None,
        })
    }

    /// Of a comparison, the one that gives the same answer with its operands swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            _ => self,
        }
    }

    pub fn commutes(self) -> bool {
        use Operator::*;
        matches!(
            self,
            Add | Multiply | Min | Max | Equal | Differs | And | Or | Xor | SharedBits
        )
    }

    pub fn compares(self) -> bool {
        self.sign().is_some()
    }

    /// How a comparison is written.
    pub fn sign(self) -> Option<&'static str> {
        Self::COMPARISONS
            .iter()
            .find(|(_, operator)| *operator == self)
            .map(|(sign, _)| *sign)
    }
}
