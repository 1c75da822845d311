//! Where a piece is drawn at each time, as the key frames of an animation.

use super::scene::Scene;
use crate::board::Cell;
use crate::model::Directions;

/// The width of a cell.
pub(super) const UNIT: i32 = 100;
/// The rest at each end of the plan, in seconds.
const PAUSE: f64 = 1.2;
/// A longer plan is played faster.
const MAX_SECONDS: f64 = 60.0;
/// The straight pieces that make up the arc of a jump, and its height.
const ARC: (i32, i32) = (6, 55);

pub(super) type Point = (i32, i32);

/// Six directions make a triangular lattice.
pub(super) fn centre(scene: &Scene<'_>, cell: Cell) -> Point {
    let (x, y) = (UNIT * i32::from(cell.x), UNIT * i32::from(cell.y));
    if scene.directions() == Some(Directions::Six) {
        (x + y / 2, y * 866 / 1000)
    } else {
        (x, y)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Key {
    pub seconds: f64,
    pub point: Point,
}

pub(super) struct Timeline {
    /// When each position is reached.
    times: Vec<f64>,
}

impl Timeline {
    pub fn new(scene: &Scene<'_>) -> Self {
        let mut hops = scene.hops().into_iter().flatten();
        let mut duration = || {
            if scene.directions().is_some() {
                0.15 + 0.35 * hops.next().map_or(1, <[Cell]>::len) as f64
            } else {
                0.3
            }
        };
        let mut times = vec![0.0];
        scene
            .positions()
            .skip(1)
            .for_each(|_| times.push(times[times.len() - 1] + duration()));
        let speed = (times[times.len() - 1] / MAX_SECONDS).max(1.0);
        Self {
            times: times.into_iter().map(|time| PAUSE + time / speed).collect(),
        }
    }

    pub fn seconds(&self) -> f64 {
        self.times[self.times.len() - 1] + PAUSE
    }

    /// From the beginning of the animation to its end.
    pub fn track(&self, scene: &Scene<'_>, piece: usize) -> Vec<Key> {
        let (mut keys, mut hops) = (Vec::new(), scene.hops().into_iter().flatten());
        let mut route = scene.positions().map(|position| position[piece]);
        let Some(mut here) = route.next() else {
            return keys;
        };
        keys.extend([0.0, PAUSE].map(|seconds| Key {
            seconds,
            point: centre(scene, here),
        }));
        for (to, span) in route.zip(self.times.windows(2)) {
            let chain = hops.next().filter(|_| to != here);
            let landings = chain.unwrap_or(std::slice::from_ref(&to));
            for (hop, &landing) in (0..).zip(landings) {
                let is_jump = scene.directions().is_some()
                    && here.x.abs_diff(landing.x).max(here.y.abs_diff(landing.y)) > 1;
                let ((parts, height), from, to) = (
                    if is_jump { ARC } else { (1, 0) },
                    centre(scene, here),
                    centre(scene, landing),
                );
                for part in 1..=parts {
                    let lift = 4 * height * part * (parts - part) / (parts * parts);
                    let point = (
                        from.0 + (to.0 - from.0) * part / parts,
                        from.1 + (to.1 - from.1) * part / parts - lift,
                    );
                    let done =
                        f64::from(hop * parts + part) / (f64::from(parts) * landings.len() as f64);
                    extend(
                        &mut keys,
                        Key {
                            seconds: span[0] + done * (span[1] - span[0]),
                            point,
                        },
                    );
                }
                here = landing;
            }
        }
        extend(
            &mut keys,
            Key {
                seconds: self.seconds(),
                point: centre(scene, here),
            },
        );
        keys
    }
}

/// Adds `key`, in place of the last one if the piece goes on at the same velocity.
fn extend(keys: &mut Vec<Key>, key: Key) {
    let velocity = |from: Key, to: Key| {
        [to.point.0 - from.point.0, to.point.1 - from.point.1]
            .map(|way| f64::from(way) / (to.seconds - from.seconds))
    };
    if let [.., before, last] = keys[..]
        && velocity(before, last)
            .iter()
            .zip(velocity(last, key))
            .all(|(old, new)| (old - new).abs() < 1e-3)
    {
        keys.pop();
    }
    keys.push(key);
}
