//! Cryptworld as a Rust programmer would write it for this one game.

use super::kit::{Input, Record, Rng};

const OUT: usize = 0;
const HITS: usize = 1;
const KILLS: usize = 2;
const DAMAGE: usize = 3;
const ATTACKS: usize = 4;
const WOUNDS: usize = 5;
const KNOCKDOWNS: usize = 6;
const CALLED_SHOTS: usize = 7;
const DEAD: usize = 8;
const DROPS: usize = 9;
const LUCK_SPENT: usize = 10;
const CRUSHING: i32 = 4;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Charge,
    Shoot,
    Overwatch,
    Talent,
    Nothing,
}

#[derive(Clone, Copy, PartialEq)]
enum Blow {
    Armed,
    Unarmed,
    Talent,
}

#[derive(Clone, Copy)]
struct Figure {
    unit: usize,
    side: i32,
    stamina: i32,
    full_stamina: i32,
    boxes: i32,
    dexterity: i32,
    melee: i32,
    missile: i32,
    talent: i32,
    column: i32,
    armed: bool,
    holds: bool,
    melee_rate: i32,
    missile_rate: i32,
    ammo: i32,
    luck: i32,
    luck_use: i32,
    talent_uses: i32,
    called_shot: i32,
    tactic: Action,
    position: i32,
    speed: i32,
    drain: i32,
    recovery: i32,
    policy: i32,
    standing: bool,
    empty_handed: bool,
    moved: bool,
    action: Action,
    target: usize,
}

struct Fight {
    figures: Vec<Figure>,
    tallies: Vec<[i32; 11]>,
    action_table: Vec<[i32; 2]>,
    results: Vec<[i32; 6]>,
    reach: i32,
    skill_column: i32,
    rng: Rng,
}

impl Fight {
    fn standing_sides(&self) -> usize {
        self.figures
            .iter()
            .fold(0, |sides, f| sides | usize::from(f.standing) << f.side)
    }

    fn declare(&mut self, actor: usize) {
        let Figure {
            side,
            position,
            policy,
            tactic,
            ammo,
            talent_uses,
            empty_handed,
            ..
        } = self.figures[actor];
        let mut enemies = self
            .figures
            .iter()
            .enumerate()
            .filter(|(_, f)| f.side != side && f.standing);
        let action = match tactic {
            _ if empty_handed => Action::Nothing,
            Action::Talent if talent_uses > 0 => tactic,
            Action::Shoot | Action::Overwatch
                if ammo > 0
                    && enemies
                        .clone()
                        .all(|(_, f)| (f.position - position).abs() > self.reach) =>
            {
                tactic
            }
            _ => Action::Charge,
        };
        let picked = match policy {
            0 => enemies.next(),
            1 => enemies.min_by_key(|(_, f)| (f.position - position).abs()),
            _ => {
                let count = enemies.clone().count() as i32;
                enemies.nth(self.rng.die(count) as usize - 1)
            }
        };
        let target = picked.unwrap().0;
        let figure = &mut self.figures[actor];
        (
            figure.action,
            figure.target,
            figure.empty_handed,
            figure.moved,
        ) = (action, target, false, false);
    }

    fn attack(&mut self, actor: usize, victim: usize, strike: i32, column: i32, blow: Blow) {
        let Figure {
            unit,
            called_shot,
            position,
            ..
        } = self.figures[actor];
        self.tallies[unit][ATTACKS] += 1;
        let margin = strike - self.rng.die(100);
        if margin < 0 {
            return;
        }
        let [code, knockdown] = self.action_table[(margin.min(100) * 10 + column - 1) as usize];
        let [count, faces, times, plus, armed_boxes, unarmed_boxes] = self.results[code as usize];
        let v = &mut self.figures[victim];
        let called = blow == Blow::Unarmed && code == CRUSHING && called_shot > 0;
        let rolled = self.rng.roll([count, faces, times, plus]);
        let lost = if called && called_shot == 2 {
            v.stamina
        } else {
            rolled.min(v.stamina)
        };
        let boxes = if called {
            0
        } else if blow == Blow::Armed {
            armed_boxes
        } else {
            unarmed_boxes
        }
        .min(v.boxes);
        v.stamina -= lost;
        v.boxes -= boxes;
        let dead = boxes > 0 && v.boxes == 0;
        v.standing = v.stamina > 0 && !dead;
        let mut drops = called && called_shot == 1;
        if knockdown > 0 && v.standing && blow != Blow::Talent {
            v.position += 5 * if v.position == position {
                v.side * 2 - 1
            } else {
                (v.position - position).signum()
            };
            v.action = Action::Nothing;
            drops |= blow == Blow::Armed && v.holds && self.rng.die(100) > v.dexterity;
            self.tallies[unit][KNOCKDOWNS] += 1;
        }
        if drops && v.holds && !v.empty_handed {
            v.empty_handed = true;
            self.tallies[v.unit][DROPS] += 1;
        }
        self.tallies[v.unit][DEAD] += i32::from(dead);
        let tally = &mut self.tallies[unit];
        tally[HITS] += 1;
        tally[DAMAGE] += lost;
        tally[WOUNDS] += boxes;
        tally[CALLED_SHOTS] += i32::from(called);
        tally[KILLS] += i32::from(!v.standing);
    }

    fn shoot(&mut self, actor: usize, victim: usize) {
        for _ in 0..self.figures[actor].missile_rate {
            if self.figures[actor].ammo == 0 || !self.figures[victim].standing {
                return;
            }
            self.figures[actor].ammo -= 1;
            let v = &mut self.figures[victim];
            let luck = v.luck_use.min(v.luck);
            v.luck -= luck;
            self.tallies[v.unit][LUCK_SPENT] += luck;
            let column = (self.rng.die(10) + luck).min(10);
            self.attack(
                actor,
                victim,
                self.figures[actor].missile,
                column,
                Blow::Armed,
            );
        }
    }

    fn step(&mut self, side: i32, action: Action, act: impl Fn(&mut Self, usize, usize)) {
        for actor in 0..self.figures.len() {
            let f = &self.figures[actor];
            if f.side == side && f.action == action && f.standing {
                act(self, actor, f.target);
            }
        }
    }

    fn turn(&mut self, side: i32) {
        self.step(side, Action::Talent, |fight, actor, target| {
            if fight.figures[target].standing {
                fight.figures[actor].talent_uses -= 1;
                fight.attack(
                    actor,
                    target,
                    fight.figures[actor].talent,
                    fight.skill_column,
                    Blow::Talent,
                );
            }
        });
        self.step(side, Action::Shoot, Self::shoot);
        self.step(side, Action::Charge, |fight, actor, target| {
            let Figure {
                standing, position, ..
            } = fight.figures[target];
            let f = &mut fight.figures[actor];
            let feet = if standing {
                (position - f.position).clamp(-f.speed, f.speed)
            } else {
                0
            };
            f.position += feet;
            f.moved = feet != 0;
        });
        self.step(1 - side, Action::Overwatch, |fight, actor, target| {
            let mover = fight
                .figures
                .iter()
                .position(|f| f.side == side && f.moved && f.standing);
            fight.shoot(actor, mover.unwrap_or(target));
        });
        self.step(side, Action::Charge, |fight, actor, target| {
            for _ in 0..fight.figures[actor].melee_rate {
                let f = &fight.figures[actor];
                let t = &fight.figures[target];
                if t.standing && (t.position - f.position).abs() <= fight.reach {
                    fight.attack(
                        actor,
                        target,
                        f.melee,
                        t.column,
                        if f.armed { Blow::Armed } else { Blow::Unarmed },
                    );
                }
            }
        });
    }
}

fn figure(n: [i32; 24]) -> Figure {
    let [
        unit,
        side,
        stamina,
        boxes,
        dexterity,
        melee,
        missile,
        talent,
        column,
        armed,
        holds,
        melee_rate,
        missile_rate,
        ammo,
        luck,
        luck_use,
        talent_uses,
        called_shot,
        tactic,
        position,
        speed,
        drain,
        recovery,
        policy,
    ] = n;
    Figure {
        unit: unit as usize,
        side,
        stamina,
        full_stamina: stamina,
        boxes,
        dexterity,
        melee,
        missile,
        talent,
        column,
        armed: armed > 0,
        holds: holds > 0,
        melee_rate,
        missile_rate,
        ammo,
        luck,
        luck_use,
        talent_uses,
        called_shot,
        tactic: [
            Action::Charge,
            Action::Shoot,
            Action::Overwatch,
            Action::Talent,
        ][tactic as usize],
        position,
        speed,
        drain,
        recovery,
        policy,
        standing: true,
        empty_handed: false,
        moved: false,
        action: Action::Nothing,
        target: 0,
    }
}

pub fn main() {
    let mut input = Input::from_stdin();
    let [
        trials,
        max_rounds,
        units,
        kept,
        initiative,
        reach,
        skill_column,
    ] = input.take();
    let start: Vec<Figure> = input.list().into_iter().map(figure).collect();
    let mut fight = Fight {
        figures: start.clone(),
        tallies: vec![[0; 11]; units as usize],
        action_table: input.list(),
        results: input.list(),
        reach,
        skill_column,
        rng: Rng::new(),
    };
    let mut record = Record::new(units as usize, kept as usize);
    for _ in 0..trials {
        fight.figures.copy_from_slice(&start);
        fight.tallies.fill([0; 11]);
        let mut rounds = 0;
        while rounds < max_rounds && fight.standing_sides() == 3 {
            rounds += 1;
            for actor in 0..start.len() {
                if fight.figures[actor].standing {
                    fight.declare(actor);
                }
            }
            let side_a = if initiative == 0 {
                fight.rng.die(2) - 1
            } else {
                initiative - 1
            };
            fight.turn(side_a);
            fight.turn(1 - side_a);
            for f in fight.figures.iter_mut().filter(|f| f.standing) {
                f.standing = f.stamina > f.drain;
                f.stamina = (f.stamina - f.drain + f.recovery).min(f.full_stamina);
            }
        }
        for f in &fight.figures {
            fight.tallies[f.unit][OUT] += i32::from(!f.standing);
        }
        record.add(fight.standing_sides(), rounds, &fight.tallies);
    }
    record.print();
}
