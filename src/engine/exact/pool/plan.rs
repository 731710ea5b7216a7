//! Choosing in what order the dice are looked at, and which of their faces need not be told apart.

use std::collections::BTreeMap;

use super::formula::{Formula, Formulas, NodeKind};
use crate::dice::DiceOfKind;
use crate::stats::Distribution;

/// Two handfuls that meet in so many nodes are compared die by die or face by face, and so are gone through together.
const MEETINGS_OF_A_STAGE: usize = 3;
/// A node in which more handfuls meet than this only adds them up.
const MOST_HANDFULS_THAT_MEET: usize = 6;

/// Some dice that are rolled together and sorted: a pool, or a single die.
#[derive(Clone)]
pub struct SortedDice {
    /// As in [`NodeKind::Die`].
    pub handful: u32,
    pub kinds: Vec<DiceOfKind>,
}

/// Handfuls whose faces are gone through together.
pub type Stage = Vec<SortedDice>;

/// Whose dice a node depends on.
#[derive(Clone, Copy, PartialEq)]
enum Dependence {
    Nothing,
    One(u32),
    Several,
}

impl SortedDice {
    pub fn size(&self) -> usize {
        self.kinds.iter().map(|kind| kind.count).sum()
    }
}

/// The handfuls that a formula depends on, in the order in which they were rolled.
pub fn stages(formulas: &Formulas, root: Formula, handfuls: &[SortedDice]) -> Vec<Stage> {
    let is_used = formulas.used_by(root);
    let nodes: Vec<usize> = (0..is_used.len()).filter(|node| is_used[*node]).collect();
    let mut leaders: Vec<u32> = (0..handfuls.len() as u32).collect();
    for [a, b] in close_pairs(formulas, &nodes) {
        let [a, b] = [a, b].map(|handful| leaders[handful as usize]);
        for leader in leaders.iter_mut().filter(|leader| **leader == a.max(b)) {
            *leader = a.min(b);
        }
    }
    let mut stages: BTreeMap<u32, Stage> = BTreeMap::new();
    for (handful, breaks) in breaks(formulas, &nodes) {
        let mut dice = handfuls[handful as usize].clone();
        if let Some(mut breaks) = breaks {
            breaks.sort_unstable();
            for kind in &mut dice.kinds {
                kind.odds = joined_between(&kind.odds, &breaks);
            }
        }
        let stage = stages.entry(leaders[handful as usize]).or_default();
        stage.push(dice);
    }
    stages.into_values().collect()
}

fn close_pairs(formulas: &Formulas, nodes: &[usize]) -> Vec<[u32; 2]> {
    let mut dependences = vec![Dependence::Nothing; formulas.node_count()];
    let mut meetings: BTreeMap<[u32; 2], usize> = BTreeMap::new();
    let mut met = Vec::new();
    for &node in nodes {
        met.clear();
        let mut has_several = false;
        if let NodeKind::Die { handful, .. } = formulas.kind(node) {
            met.push(handful);
        }
        for operand in formulas.operands(node).iter().filter_map(|it| it.node()) {
            match dependences[operand] {
                Dependence::Nothing => {}
                Dependence::One(handful) => met.push(handful),
                Dependence::Several => has_several = true,
            }
        }
        met.sort_unstable();
        met.dedup();
        dependences[node] = match met[..] {
            [] if !has_several => Dependence::Nothing,
            [only] if !has_several => Dependence::One(only),
            _ => Dependence::Several,
        };
        if met.len() <= MOST_HANDFULS_THAT_MEET {
            for (at, &first) in met.iter().enumerate() {
                for &second in &met[at + 1..] {
                    *meetings.entry([first, second]).or_default() += 1;
                }
            }
        }
    }
    meetings.retain(|_, count| *count >= MEETINGS_OF_A_STAGE);
    meetings.into_keys().collect()
}

/// For each handful that is used, the faces at which a comparison with a number changes its answer. `None` where a die
/// is used in any other way, so that every face counts.
fn breaks(formulas: &Formulas, nodes: &[usize]) -> BTreeMap<u32, Option<Vec<i64>>> {
    let mut all = BTreeMap::new();
    for &node in nodes {
        for operand in formulas.operands(node) {
            let Some(NodeKind::Die { handful, .. }) = operand.node().map(|it| formulas.kind(it))
            else {
                continue;
            };
            let breaks = all.entry(handful).or_insert(Some(Vec::new()));
            let face = -operand.offset;
            match (breaks.as_mut(), formulas.kind(node), operand.scale) {
                (Some(faces), NodeKind::IsNotNegative, 1) => faces.push(face),
                (Some(faces), NodeKind::IsZero, 1) => faces.extend([face, face + 1]),
                _ => *breaks = None,
            }
        }
    }
    all
}

/// Lets the lowest face between two breaks stand for all of them.
fn joined_between(odds: &Distribution, breaks: &[i64]) -> Distribution {
    let band = |face: i64| breaks.partition_point(|start| *start <= face);
    let bands = odds.points().chunk_by(|a, b| band(a.0) == band(b.0));
    let joined = |band: &[(i64, f64)]| (band[0].0, band.iter().map(|point| point.1).sum());
    bands.map(joined).collect()
}
