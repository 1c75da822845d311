//! A SAT solver that spends from a budget.

use std::cell::Cell;

pub use batsat::Lit;
use batsat::{Callbacks, ClauseKind, Solver, SolverInterface, SolverOpts, lbool};
use halfway_search::limits::{Budget, Lease, Stop};

/// The solver's own tables, with room for them to double.
const BYTES_PER_VARIABLE: usize = 256;
const BYTES_PER_CLAUSE: usize = 64;
const BYTES_PER_LITERAL: usize = 12;
/// With the propagation that follows it.
const DECISION_WORK: u64 = 60;
const CONFLICT_WORK: u64 = 3000;

pub struct Sat {
    solver: Solver<Account>,
    clause: Vec<Lit>,
}

struct Account {
    budget: Budget,
    lease: Lease,
    stopped: Cell<Option<Stop>>,
}

impl Account {
    fn note(&self, outcome: Result<(), Stop>) {
        self.stopped.set(self.stopped.get().or(outcome.err()));
    }
}

fn bytes_of(clause: &[Lit]) -> usize {
    BYTES_PER_CLAUSE + BYTES_PER_LITERAL * clause.len()
}

impl Callbacks for Account {
    fn on_new_clause(&mut self, clause: &[Lit], kind: ClauseKind) {
        if kind == ClauseKind::Learnt {
            let outcome = self
                .lease
                .grow(bytes_of(clause))
                .and_then(|()| self.budget.meter().spend(CONFLICT_WORK));
            self.note(outcome);
        }
    }

    fn on_delete_clause(&mut self, clause: &[Lit]) {
        self.lease.shrink(bytes_of(clause));
    }

    fn stop(&self) -> bool {
        self.note(self.budget.meter().spend(DECISION_WORK));
        self.stopped.get().is_some()
    }
}

impl Sat {
    pub fn new(budget: &Budget) -> Self {
        let account = Account {
            budget: budget.share(),
            lease: budget.empty_lease(),
            stopped: None.into(),
        };
        Self {
            solver: Solver::new(SolverOpts::default(), account),
            clause: Vec::new(),
        }
    }

    /// A new variable, as the literal that says that it is true.
    pub fn variable(&mut self) -> Result<Lit, Stop> {
        self.solver.cb_mut().lease.grow(BYTES_PER_VARIABLE)?;
        Ok(Lit::new(self.solver.new_var_default(), true))
    }

    /// Adds the clause that one of `literals` holds.
    pub fn require(&mut self, literals: impl Iterator<Item = Lit>) -> Result<(), Stop> {
        self.clause.clear();
        self.clause.extend(literals);
        self.solver.cb_mut().lease.grow(bytes_of(&self.clause))?;
        self.solver.add_clause_reuse(&mut self.clause);
        Ok(())
    }

    /// Whether the clauses can all hold, along with `assumptions`. After a stop, the next call goes on with all that was learned.
    pub fn solve(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<bool, Stop> {
        let account = self.solver.cb_mut();
        (account.budget, account.stopped) = (budget.rest(), None.into());
        let answer = self.solver.solve_limited(assumptions);
        budget.absorb(&self.solver.cb().budget);
        match answer {
            answer if answer == lbool::UNDEF => {
                Err(self.solver.cb().stopped.get().unwrap_or(Stop::Time))
            }
            answer => Ok(answer == lbool::TRUE),
        }
    }

    /// After a `solve` that said yes.
    pub fn holds(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }

    /// After a `solve` that said no: whether its refutation used this assumption.
    pub fn is_in_core(&self, assumption: Lit) -> bool {
        self.solver.unsat_core_contains_var(assumption.var())
    }
}
