//! The cheapest way to give each row of a square table its own column, by the Hungarian method.

pub(super) const MAX_SIZE: usize = 24;
/// The cost of a pair that cannot be: more than any sum of real costs, and safe to add to itself.
pub(super) const NEVER: i16 = 8000;

/// One row of the table. Columns past its size cost `NEVER`.
pub(super) type Costs = [i16; MAX_SIZE];

const NONE: u8 = u8::MAX;

pub(super) struct Matching<'a> {
    size: usize,
    rows: [&'a Costs; MAX_SIZE],
    /// For each column, its row.
    holders: [u8; MAX_SIZE],
}

impl<'a> Matching<'a> {
    /// The table must allow a matching without `NEVER`.
    pub fn cheapest(rows: impl Iterator<Item = &'a Costs>) -> Self {
        let mut matching = Self {
            size: 0,
            rows: [&[NEVER; MAX_SIZE]; MAX_SIZE],
            holders: [NONE; MAX_SIZE],
        };
        for (slot, row) in matching.rows.iter_mut().zip(rows) {
            *slot = row;
            matching.size += 1;
        }
        // Invariant: less these prices, no matched row has a cheaper column than its own.
        let mut prices = [0; MAX_SIZE];
        for row in 0..matching.size {
            matching.join(row, &mut prices);
        }
        matching
    }

    /// Matches one more row, along the cheapest chain of rows that change their columns.
    #[inline]
    fn join(&mut self, joining: usize, prices: &mut Costs) {
        let mut distances: Costs =
            std::array::from_fn(|column| self.rows[joining][column] - prices[column]);
        let (mut previous, mut settled) = ([NONE; MAX_SIZE], 0u32);
        let mut last = loop {
            // Among equally near columns, a free one ends the search at once.
            let key = |column: usize| {
                let rank =
                    i32::from(distances[column]) << 1 | i32::from(self.holders[column] != NONE);
                rank << 8 | column as i32 | ((settled >> column & 1) << 30) as i32
            };
            let nearest = (0..self.size).map(key).min().unwrap_or(0) as usize & 0xff;
            let Some(row) = self.rows.get(usize::from(self.holders[nearest])) else {
                break nearest;
            };
            settled |= 1 << nearest;
            let so_far = distances[nearest] - (row[nearest] - prices[nearest]);
            for column in 0..MAX_SIZE {
                let distance = so_far + row[column] - prices[column];
                previous[column] = if distance < distances[column] {
                    nearest as u8
                } else {
                    previous[column]
                };
                distances[column] = distances[column].min(distance);
            }
        };
        halfway_search::bits::ones(settled.into())
            .for_each(|column| prices[column] += distances[column] - distances[last]);
        while previous[last] != NONE {
            self.holders[last] = self.holders[usize::from(previous[last])];
            last = previous[last].into();
        }
        self.holders[last] = joining as u8;
    }

    pub fn total(&self) -> i16 {
        (0..self.size)
            .map(|column| self.row_of(column)[column])
            .sum()
    }

    /// A function that gives the exact change in the total when one row is replaced by other costs.
    /// The new row takes some column, whose holder takes another, and so on to the old row's column.
    #[inline]
    pub fn changes(&self) -> impl Fn(usize, &Costs) -> i16 {
        // `chains[to][from]` is the least cost of such a chain, by the method of Floyd and Warshall.
        let (mut chains, mut columns) = ([[0; MAX_SIZE]; MAX_SIZE], [0; MAX_SIZE]);
        let chains_in_use = &mut chains[..self.size];
        for from in 0..self.size {
            let row = self.row_of(from);
            chains_in_use
                .iter_mut()
                .zip(row)
                .for_each(|(chain, cost)| chain[from] = cost - row[from]);
            columns[usize::from(self.holders[from])] = from as u8;
        }
        for via in 0..self.size {
            let to_via = chains_in_use[via];
            for chain in &mut *chains_in_use {
                let onward = chain[via];
                chain
                    .iter_mut()
                    .zip(to_via)
                    .for_each(|(cost, first)| *cost = (*cost).min(first + onward));
            }
        }
        move |row, costs| {
            let column = usize::from(columns[row]);
            let cheapest = costs
                .iter()
                .zip(&chains[column])
                .fold(i16::MAX, |least, (cost, chain)| least.min(cost + chain));
            cheapest - self.rows[row][column]
        }
    }

    fn row_of(&self, column: usize) -> &Costs {
        self.rows[usize::from(self.holders[column])]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cheapest_of_all_orders(rows: &[Costs], free: u64) -> i32 {
        let Some((row, rest)) = rows.split_first() else {
            return 0;
        };
        let totals = halfway_search::bits::ones(free).map(|column| {
            i32::from(row[column]) + cheapest_of_all_orders(rest, free ^ 1 << column)
        });
        totals.min().unwrap()
    }

    #[test]
    fn totals_and_changes_agree_with_trying_every_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let (size, most) = (rng.usize(1..=6), rng.i16(1..128));
            // Rows and columns fall into two regions, as where a wall divides the board.
            let regions: Vec<bool> = (0..size).map(|_| rng.u8(..) < 50).collect();
            let replaced = rng.usize(0..size);
            let mut random_row = |row: usize| -> Costs {
                std::array::from_fn(|column| {
                    if regions.get(column) == Some(&regions[row]) {
                        rng.i16(0..=most)
                    } else {
                        NEVER
                    }
                })
            };
            let mut rows: Vec<Costs> = (0..size).map(&mut random_row).collect();
            let (matching, replacement) = (Matching::cheapest(rows.iter()), random_row(replaced));
            let (total, change) = (matching.total(), matching.changes()(replaced, &replacement));
            assert_eq!(
                i32::from(total),
                cheapest_of_all_orders(&rows, (1 << size) - 1)
            );
            rows[replaced] = replacement;
            assert_eq!(
                i32::from(total + change),
                cheapest_of_all_orders(&rows, (1 << size) - 1)
            );
        }
    }
}
