//! Measures the steps between two cells, without visiting the whole board.

use super::{Cell, Grid};

/// A* search. A step toward the goal leaves the estimate as it is, and any other adds two, so two
/// stacks serve as the queue.
pub(crate) struct Ruler<'a> {
    grid: &'a Grid,
    /// For each cell, the last measurement that reached it.
    reached_in: Vec<u32>,
    measurement: u32,
}

impl<'a> Ruler<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        Self {
            grid,
            reached_in: vec![0; grid.area()],
            measurement: 0,
        }
    }

    /// `None` if no path joins the two free cells.
    pub fn steps(&mut self, start: Cell, goal: Cell) -> Option<u32> {
        self.measurement += 1;
        let (mut estimate, mut current, mut later) =
            (start.manhattan(goal), vec![start], Vec::new());
        while !current.is_empty() {
            while let Some(cell) = current.pop() {
                if cell == goal {
                    return Some(estimate);
                }
                if std::mem::replace(
                    &mut self.reached_in[self.grid.index(cell)],
                    self.measurement,
                ) != self.measurement
                {
                    let neighbours = [(1, 0), (-1, 0), (0, 1), (0, -1)]
                        .into_iter()
                        .filter_map(|way| self.grid.step(cell, way));
                    for next in neighbours {
                        if next.manhattan(goal) < cell.manhattan(goal) {
                            &mut current
                        } else {
                            &mut later
                        }
                        .push(next);
                    }
                }
            }
            std::mem::swap(&mut current, &mut later);
            estimate += 2;
        }
        None
    }
}

#[test]
fn it_agrees_with_breadth_first_search() {
    use super::{Graph, UNREACHABLE};

    let (mut rng, budget) = (
        fastrand::Rng::with_seed(1),
        crate::limits::Budget::new(&crate::Limits::new()),
    );
    let grid = Grid::from_fn(40, 30, |_| rng.u8(..100) >= 35)
        .with_arrows(|_| super::Arrow::from_mark(rng.char('0'..'z')));
    let (graph, mut ruler) = (Graph::new(&grid, &budget).unwrap(), Ruler::new(&grid));
    for goal in (0..graph.len() as u32).step_by(97) {
        let distances = graph
            .backward()
            .distances(&[goal], &mut budget.empty_lease(), &mut budget.meter())
            .unwrap();
        for (start, distance) in (0..).zip(distances) {
            assert_eq!(
                ruler
                    .steps(graph.cell(start), graph.cell(goal))
                    .unwrap_or(UNREACHABLE),
                distance
            );
        }
    }
}
