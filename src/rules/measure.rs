//! What rules declare to be reported beside their tallies: totals of them, and ratios.

/// Tallies that are added up in each trial, such as hits of every kind.
#[derive(Clone, Debug)]
pub struct Total {
    pub name: String,
    /// Each is named as in a metric, such as `hits` or `hits[head]`. No two overlap.
    pub parts: Vec<String>,
}

/// The mean of one sum over the mean of another, for each unit and side.
#[derive(Clone, Debug)]
pub struct Ratio {
    pub name: String,
    pub title: String,
    pub value: Vec<Count>,
    pub per: Vec<Count>,
    pub is_percent: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Count {
    Rounds,
    /// What each unit and side has, named as in a metric: a tally, a total or `out`.
    Own(String),
}
