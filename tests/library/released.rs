//! A program written against the first release. It must always build and pass, so it is only added to.

use std::io::ErrorKind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use halfway::format::{InputError, ReadError, ghosts, jump, movingai, paths, record, solitaire};
use halfway::render::{self, Notation};
use halfway::search::{self, Census, Outcome, Ranking, Search, Sink, Space};
use halfway::{
    Algorithm, Cancel, Cell, Claim, Directions, Effort, End, Grid, JumpPuzzle, Limits, MapfPuzzle,
    Options, Plan, Progress, Proof, Puzzle, PuzzleError, Solution, Stats, Status, Stop, check,
    generate,
};

fn hall() -> MapfPuzzle {
    let (left, right) = (Cell::new(0, 1), Cell { x: 6, y: 1 });
    let grid = Grid::from_rows(&["###.###", ".......", "#######"]);
    MapfPuzzle::new(grid, vec![left, right], vec![right, left]).unwrap()
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn puzzles_are_built_and_taken_apart() {
    let grid = Grid::from_fn(3, 2, |cell| cell != Cell::new(1, 1));
    assert_eq!(
        (grid.width(), grid.height(), grid.free_cells().count()),
        (3, 2, 5)
    );
    assert!(
        grid.contains(Cell::new(1, 1))
            && !grid.is_free(Cell::new(1, 1))
            && grid.to_string() == "...\n.#.\n"
    );
    assert_eq!(
        (MapfPuzzle::MAX_SIDE, MapfPuzzle::MAX_PIECES),
        (2048u16, 10_000usize)
    );
    assert_eq!(
        (JumpPuzzle::MAX_SIDE, JumpPuzzle::MAX_CELLS),
        (32u16, 256usize)
    );

    let (corner, wall) = (Cell::default(), Cell::new(1, 1));
    let blocked = MapfPuzzle::new(grid.clone(), vec![corner], vec![wall]);
    assert_eq!(
        blocked,
        Err(PuzzleError::NotFree {
            piece: 0,
            end: End::Goal,
            cell: wall
        })
    );
    let shared = MapfPuzzle::new(grid.clone(), vec![corner; 2], vec![corner; 2]);
    assert_eq!(
        shared,
        Err(PuzzleError::Shared {
            pieces: [0, 1],
            end: End::Start,
            cell: corner
        })
    );
    let jump = |kind| {
        JumpPuzzle::new(
            grid.clone(),
            vec![corner],
            vec![Cell::new(2, 1)],
            vec![kind],
        )
    };
    assert_eq!(jump('?'), Err(PuzzleError::BadKind('?')));

    let halma = jump('a')
        .unwrap()
        .with_directions(Directions::from_count(8).unwrap())
        .with_chains(true);
    assert_eq!(
        (halma.kinds(), halma.directions().count(), halma.chains()),
        (&['a'][..], 8, true)
    );
    let solution = halfway::jump::solve(&halma, &Options::default()).unwrap();
    assert_eq!(solution.plan.unwrap().hops().unwrap().len(), 2);
    let puzzle = Puzzle::from(halma.clone());
    assert_eq!(
        (puzzle.grid(), puzzle.starts(), puzzle.goals()),
        (halma.grid(), halma.starts(), halma.goals())
    );
    assert!(matches!(puzzle, Puzzle::Jump(_)) && matches!(hall().into(), Puzzle::Mapf(_)));
}

#[test]
fn a_solution_has_its_fields() {
    let bound = Arc::new(AtomicU32::new(0));
    let reported = Arc::clone(&bound);
    let limits = Limits::new()
        .max_moves(20)
        .time(Duration::from_secs(60))
        .memory(64 << 20)
        .cancel(Cancel::new());
    let options = Options::new()
        .algorithm(Algorithm::Bfs)
        .effort(Effort::Tidy)
        .limits(limits)
        .threads(2)
        .seed(3);
    let options = options.on_progress(
        move |Progress {
                  lower_bound,
                  best,
                  states,
                  ..
              }| {
            let _: (Option<u32>, u64) = (best, states);
            reported.store(lower_bound, Ordering::Relaxed);
        },
    );
    let solution: Solution = halfway::mapf::solve(&hall(), &options).unwrap();
    assert_eq!(
        (solution.length(), bound.load(Ordering::Relaxed)),
        (Some(8), 8)
    );

    let Solution {
        status,
        plan,
        lower_bound,
        proof,
        stopped,
        stats,
        ..
    } = solution.clone();
    assert_eq!(
        (status.name(), lower_bound, &proof, stopped),
        ("optimal", Some(8), &Proof::Search, None)
    );
    let Stats {
        algorithm,
        seed,
        threads,
        states,
        memory,
        time,
        first_plan_time,
        proved_time,
        ..
    } = stats;
    assert_eq!(
        (
            algorithm.name(),
            seed,
            threads,
            first_plan_time,
            proved_time
        ),
        ("bfs", 3, 2, None, None)
    );
    assert!(states > 0u64 && memory > 0usize && time > Duration::ZERO);
    match status {
        Status::Optimal | Status::Feasible => assert_eq!(plan.unwrap().sum_of_costs(), 15),
        Status::Unknown | Status::OverMaxMoves | Status::Unsolvable => unreachable!(),
    }
    let mut claim = Claim::from(solution);
    check::claim(&hall().into(), &claim).unwrap();
    claim.length = Some(7);
    assert_eq!(check::claim(&hall().into(), &claim).unwrap_err().step, None);

    let cancelled = Limits::new().cancel(Arc::new(AtomicBool::new(true)).into());
    let stopped = halfway::solve(&hall().into(), &options.limits(cancelled)).unwrap();
    assert_eq!(
        (stopped.status, stopped.stopped),
        (Status::Unknown, Some(Stop::Cancelled))
    );
}

#[test]
fn proofs_and_plans_are_plain_data() {
    let pieces_named = |proof: &Proof| match proof {
        Proof::Search | Proof::Walls => 0,
        Proof::Distance(_) => 1,
        Proof::Group(pieces) => pieces.len(),
        Proof::Bottleneck { cells, pieces, .. } => cells.len().max(*pieces),
        _ => 0,
    };
    let proof = Proof::Group(vec![0, 1]);
    assert_eq!(pieces_named(&proof), 2);
    assert!(!Notation::Ghosts.proof(&Proof::Distance(0)).is_empty());
    assert!(!Notation::Solitaire.impossibility(&proof, 2).is_empty());

    let starts = hall().starts().to_vec();
    let mut plan = Plan::new([starts.clone(), starts.clone()]);
    assert_eq!(
        (plan.length(), plan.route(1).next_back()),
        (1, Some(starts[1]))
    );
    plan.trim_final_waits();
    assert_eq!(plan.positions().collect::<Vec<_>>(), [&starts[..]]);
    let fault: check::Fault = check::plan(&hall().into(), &plan).unwrap_err();
    assert_eq!((fault.step, fault.pieces), (Some(0), vec![0]));
    assert_eq!(plan.with_hops([starts]).hops().unwrap().len(), 1);
}

#[test]
fn every_format_is_read_and_written() {
    let maze = generate::Mazes::new(7, 5, 2, 1)
        .unwrap()
        .hard()
        .next()
        .unwrap()
        .unwrap();
    let text = written(|text| ghosts::write(text, &maze));
    assert_eq!(
        ghosts::Reader::new(text.as_bytes())
            .next()
            .unwrap()
            .unwrap(),
        maze
    );
    let case = generate::solitaire(1).next().unwrap();
    let text = written(|text| solitaire::write(text, &case));
    assert_eq!(
        solitaire::Reader::new(text.as_bytes())
            .next()
            .unwrap()
            .unwrap(),
        case
    );
    assert_eq!(
        jump::read(&include_bytes!("../released/leap.toml")[..])
            .unwrap()
            .kinds(),
        ['a', 'a', 'a', 'b']
    );

    let grid = movingai::read_map(&include_bytes!("../released/hall.map")[..]).unwrap();
    let fleet: Result<MapfPuzzle, generate::GenerateError> = generate::agents(&grid, 3, 1);
    let text = written(|text| movingai::write_scenario(text, "hall.map", fleet.as_ref().unwrap()));
    let scenario = movingai::Scenario::read(text.as_bytes(), Some(3)).unwrap();
    assert_eq!(
        (scenario.map_name(), scenario.puzzle(grid).ok()),
        (Ok("hall.map"), fleet.ok())
    );
    let error: InputError = scenario.error_at_map_name("gone");
    assert!(error.line() == 2 && error.report("a.scen").contains("gone"));
    assert!(matches!(ReadError::from(error), ReadError::Input(_)));
    assert!(matches!(
        ReadError::from(std::io::Error::from(ErrorKind::Other)),
        ReadError::Io(_)
    ));

    let puzzle = Puzzle::from(hall());
    let solution = halfway::solve(&puzzle, &Options::new()).unwrap();
    let plan = solution.plan.clone().unwrap();
    assert_eq!(
        paths::read(written(|text| paths::write(text, &plan)).as_bytes()).unwrap(),
        plan
    );
    let line = written(|line| record::write(line, 4, &puzzle, &solution, &[("file", "hall")]));
    assert_eq!(
        record::PuzzleReader::new(line.as_bytes())
            .next()
            .unwrap()
            .unwrap(),
        puzzle
    );
    let mut made = record::Record::new(hall(), solution);
    (made.case, made.source) = (Some(4), vec![("file".into(), "hall".into())]);
    let read = record::Reader::new(line.as_bytes())
        .next()
        .unwrap()
        .unwrap();
    assert_eq!(read, made);

    assert!(
        written(|text| render::write_plan(text, &made.puzzle, &plan, Notation::Numbers))
            .contains("agent 1")
    );
    assert!(written(|picture| render::write_svg(picture, &made)).starts_with("<svg"));
    assert!(written(|page| render::write_html(page, [made])).contains("<script"));
}

/// The numbers below 100, where a move adds or takes one. It says all that a space can.
struct Line;

impl Space for Line {
    type State = u8;
    const REVERSIBLE: bool = true;

    fn successors(&self, &number: &u8, next: &mut impl Sink<u8>) {
        let _: Option<u32> = next.moves_left();
        if !next.is_stopped() {
            next.push(number.saturating_sub(1));
            next.push_all((number < 99).then_some(number + 1));
        }
    }

    fn predecessors(&self, number: &u8, previous: &mut impl Sink<u8>) {
        self.successors(number, previous);
    }

    fn ranking(&self) -> Option<&impl Ranking<u8>> {
        Some(self)
    }

    fn moves_to_goal(&self, number: &u8) -> u32 {
        number.abs_diff(99).into()
    }

    fn moves_from_start(&self, &number: &u8) -> u32 {
        number.into()
    }

    fn canonical(&self, number: u8) -> u8 {
        number
    }

    fn mirror(&self, number: &u8) -> Option<u8> {
        Some(99 - number)
    }

    fn heap_bytes(&self, _: &u8) -> usize {
        0
    }
}

impl Ranking<u8> for Line {
    fn count(&self) -> u64 {
        100
    }

    fn rank(&self, &number: &u8) -> u64 {
        number.into()
    }

    fn unrank(&self, rank: u64) -> u8 {
        rank as u8
    }
}

#[test]
fn a_space_is_searched() {
    let bound_of = |outcome: Outcome<u8>| match outcome {
        Outcome::Shortest(path) => Some(path.len() as u32 - 1),
        Outcome::Unsolvable => None,
        Outcome::OverMaxMoves { lower_bound }
        | Outcome::Stopped {
            reason: _,
            lower_bound,
        } => Some(lower_bound),
    };
    let mut reports = 0;
    let outcome = Search::new(&Line)
        .threads(2)
        .on_progress(|_: search::Progress| reports += 1)
        .shortest([0], [99]);
    assert_eq!(
        (
            outcome.length(),
            outcome.clone().map(u32::from).path().unwrap()[7]
        ),
        (Some(99), 7)
    );
    assert_eq!((bound_of(outcome), reports > 0), (Some(99), true));
    let mut bounded = Search::new(&Line)
        .one_way()
        .limits(search::Limits::new().max_moves(2));
    assert_eq!(
        bound_of(bounded.shortest_to([0], |&number| number == 99)),
        Some(99)
    );
    let Census {
        layers,
        is_complete,
        stopped,
        ..
    } = bounded.count_layers([5]);
    assert_eq!(
        (layers, is_complete, stopped),
        (vec![1, 2, 2], false, None::<search::Stop>)
    );

    let (mut next, cancel) = (Vec::new(), search::Cancel::new());
    Line.successors(&4, &mut next);
    cancel.cancel();
    assert_eq!((next, cancel.is_cancelled()), (vec![3, 5], true));
}
