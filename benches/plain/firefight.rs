//! Firefight as a Rust programmer would write it for this one game.

use super::kit::{Dice, Input, Record, Rng};

const OUT: usize = 0;
const HITS: usize = 1;
const KILLS: usize = 2;
const DAMAGE: usize = 3;
const SHOTS: usize = 4;
const STRAYS: usize = 5;
const THROWS: usize = 6;
const DIRECT_HITS: usize = 7;
const OVERKILL: usize = 8;

#[derive(Clone, Copy)]
struct Figure {
    unit: usize,
    side: i32,
    chart: usize,
    rate: i32,
    health: i32,
    grenades: i32,
    throw_needs: i32,
    covered: bool,
    alert: bool,
    bunch: i32,
    policy: i32,
}

struct Fight {
    figures: Vec<Figure>,
    tallies: Vec<[i32; 9]>,
    needed: Vec<[i32; 2]>,
    damage: Vec<Dice>,
    scatter: Vec<[i32; 1]>,
    blast: Vec<Dice>,
    take_cover: [i32; 3],
    rng: Rng,
}

impl Fight {
    fn standing_sides(&self) -> usize {
        self.figures
            .iter()
            .fold(0, |sides, f| sides | usize::from(f.health > 0) << f.side)
    }

    fn pick(&mut self, actor: usize) -> Option<usize> {
        let Figure { side, policy, .. } = self.figures[actor];
        let mut enemies = self
            .figures
            .iter()
            .enumerate()
            .filter(|(_, f)| f.side != side && f.health > 0);
        let picked = match policy {
            0 => enemies.next(),
            1 => enemies.min_by_key(|(_, f)| f.health),
            _ => {
                let count = enemies.clone().count() as i32;
                enemies.nth(self.rng.die(count) as usize - 1)
            }
        };
        picked.map(|(index, _)| index)
    }

    fn is_mate(&self, target: usize, other: usize) -> bool {
        let t = &self.figures[target];
        let o = &self.figures[other];
        other != target && o.bunch == t.bunch && o.side == t.side && o.health > 0
    }

    fn wound(&mut self, actor: usize, victim: usize, rolled: i32) {
        let tally = &mut self.tallies[self.figures[actor].unit];
        let health = &mut self.figures[victim].health;
        let dealt = rolled.clamp(0, *health);
        *health -= dealt;
        tally[DAMAGE] += dealt;
        tally[OVERKILL] += (rolled - dealt).max(0);
        tally[KILLS] += i32::from(*health == 0);
    }

    fn shot_hits(&mut self, actor: usize, victim: usize) -> bool {
        let [first, second] = self.needed[actor * self.figures.len() + victim];
        let hit = self.rng.die(20) >= first && (second == 0 || self.rng.die(20) >= second);
        if hit {
            let row = self.rng.die(20) as usize - 1;
            let rolled = self
                .rng
                .roll(self.damage[self.figures[actor].chart * 20 + row]);
            self.wound(actor, victim, rolled);
        }
        hit
    }

    fn fire(&mut self, actor: usize, target: usize) {
        let Figure { unit, rate, .. } = self.figures[actor];
        for _ in 0..rate {
            self.tallies[unit][SHOTS] += 1;
            if self.shot_hits(actor, target) {
                self.tallies[unit][HITS] += 1;
                if self.figures[target].health == 0 {
                    break;
                }
            } else if self.figures[target].bunch > 0
                && (0..self.figures.len())
                    .any(|m| self.is_mate(target, m) && self.shot_hits(actor, m))
            {
                self.tallies[unit][STRAYS] += 1;
            }
        }
    }

    fn throw(&mut self, actor: usize, target: usize) {
        let Figure {
            unit, throw_needs, ..
        } = self.figures[actor];
        self.figures[actor].grenades -= 1;
        self.tallies[unit][THROWS] += 1;
        let missed_by = throw_needs - self.rng.die(20);
        let fuse = self.rng.die(3) as usize - 1;
        let mut distance = 0;
        if missed_by <= 0 {
            self.tallies[unit][DIRECT_HITS] += 1;
            self.wound(actor, target, self.figures[target].health);
        } else {
            distance = self.scatter[missed_by as usize - 1][0] as usize;
            self.blast(actor, target, distance, fuse);
        }
        for mate in 0..self.figures.len() {
            if self.figures[target].bunch > 0 && self.is_mate(target, mate) {
                self.blast(actor, mate, distance + 5, fuse);
            }
        }
    }

    fn blast(&mut self, actor: usize, victim: usize, distance: usize, fuse: usize) {
        let Figure { covered, alert, .. } = self.figures[victim];
        let covered = covered || (alert && self.rng.die(20) >= self.take_cover[fuse]);
        let rolled = self
            .rng
            .roll(self.blast[distance * 2 + usize::from(covered)]);
        self.wound(actor, victim, rolled);
    }
}

pub fn main() {
    let mut input = Input::from_stdin();
    let [trials, max_rounds, units, kept, simultaneous] = input.take();
    let start: Vec<Figure> = (input.list().into_iter())
        .map(
            |[
                unit,
                side,
                chart,
                rate,
                health,
                grenades,
                throw_needs,
                covered,
                alert,
                bunch,
                policy,
            ]| Figure {
                unit: unit as usize,
                side,
                chart: chart as usize,
                rate,
                health,
                grenades,
                throw_needs,
                covered: covered > 0,
                alert: alert > 0,
                bunch,
                policy,
            },
        )
        .collect();
    let mut fight = Fight {
        figures: start.clone(),
        tallies: vec![[0; 9]; units as usize],
        needed: input.list(),
        damage: input.list(),
        scatter: input.list(),
        blast: input.list(),
        take_cover: input.take(),
        rng: Rng::new(),
    };
    let mut record = Record::new(units as usize, kept as usize);
    let mut stood = vec![false; start.len()];
    for _ in 0..trials {
        fight.figures.copy_from_slice(&start);
        fight.tallies.fill([0; 9]);
        let mut rounds = 0;
        while rounds < max_rounds && fight.standing_sides().count_ones() > 1 {
            rounds += 1;
            if simultaneous > 0 {
                stood
                    .iter_mut()
                    .zip(&fight.figures)
                    .for_each(|(s, f)| *s = f.health > 0);
            }
            for (actor, stood) in stood.iter().enumerate() {
                if !stood && fight.figures[actor].health == 0 {
                    continue;
                }
                match fight.pick(actor) {
                    Some(target) if fight.figures[actor].grenades > 0 => fight.throw(actor, target),
                    Some(target) => fight.fire(actor, target),
                    None => {}
                }
            }
        }
        for figure in &fight.figures {
            fight.tallies[figure.unit][OUT] += i32::from(figure.health == 0);
        }
        record.add(fight.standing_sides(), rounds, &fight.tallies);
    }
    record.print();
}
