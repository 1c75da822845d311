//! Holds a running search to its [`Limits`]: time by polling, memory by asking first.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::{Cancel, Limits, Stop};

/// Units of work between two looks at the clock. A unit is a few nanoseconds.
const POLL_INTERVAL: u64 = 2048;

/// What is left of the limits, shared by every thread and method of one search.
pub struct Budget {
    account: Arc<Account>,
    deadline: Option<Instant>,
    /// Thrown when the work is no longer needed.
    called_off: Option<Cancel>,
    /// The work that this share may do, and has done.
    work_allowed: u64,
    work_spent: AtomicU64,
}

struct Account {
    cancel: Option<Cancel>,
    memory_limit: usize,
    memory_used: AtomicUsize,
    memory_peak: AtomicUsize,
    states: AtomicU64,
    work_done: AtomicU64,
    cpu_nanoseconds: AtomicU64,
    /// The states in each layer from each end, if they are wanted.
    layers: Option<Mutex<[Vec<u64>; 2]>>,
}

impl Budget {
    /// Starts the clock.
    pub fn new(limits: &Limits) -> Self {
        Self::keeping_layers(limits, false)
    }

    /// Starts the clock. Layers make sense only where all the work is one breadth-first search.
    pub fn keeping_layers(limits: &Limits, keeps_layers: bool) -> Self {
        let account = Account {
            cancel: limits.cancel.clone(),
            memory_limit: limits.memory.unwrap_or(usize::MAX),
            memory_used: AtomicUsize::new(0),
            memory_peak: AtomicUsize::new(0),
            states: AtomicU64::new(0),
            work_done: AtomicU64::new(0),
            cpu_nanoseconds: AtomicU64::new(0),
            layers: keeps_layers.then(Mutex::default),
        };
        let deadline = limits
            .time
            .and_then(|time| Instant::now().checked_add(time));
        Self {
            account: Arc::new(account),
            deadline,
            called_off: None,
            work_allowed: u64::MAX,
            work_spent: AtomicU64::new(0),
        }
    }

    /// A budget under the same limits, whose work is counted apart.
    pub fn share(&self) -> Self {
        let (account, called_off) = (Arc::clone(&self.account), self.called_off.clone());
        Self {
            account,
            deadline: self.deadline,
            called_off,
            work_allowed: u64::MAX,
            work_spent: AtomicU64::new(0),
        }
    }

    /// A share for one who cannot borrow this budget, with the work that it has left.
    pub fn rest(&self) -> Self {
        Self {
            work_allowed: self.work_allowed.saturating_sub(self.work_spent()),
            ..self.share()
        }
    }

    /// Counts the work of `share` as this budget's own.
    pub fn absorb(&self, share: &Self) {
        self.work_spent.fetch_add(share.work_spent(), Relaxed);
    }

    /// Runs `job`, and cuts it off after `work` units, which gives `None`. To the job, that looks like
    /// the time limit; to the caller, an error is always a real limit. Methods take turns by work and
    /// not by the clock, so that a run can be repeated.
    pub fn for_work<T>(
        &self,
        work: u64,
        job: impl FnOnce(&Self) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        let turn = Self {
            work_allowed: work,
            ..self.share()
        };
        let outcome = job(&turn);
        self.absorb(&turn);
        match outcome {
            Err(Stop::Time) => self.check().map(|()| None),
            outcome => outcome.map(Some),
        }
    }

    /// A budget for one phase of a search. It ends `reserve` before this one does, or as soon
    /// as `called_off` is thrown.
    pub fn phase(&self, reserve: Duration, called_off: Cancel) -> Self {
        let deadline = self
            .deadline
            .map(|deadline| deadline.checked_sub(reserve).unwrap_or(deadline));
        Self {
            deadline,
            called_off: Some(called_off),
            ..self.share()
        }
    }

    /// The work done under this share itself.
    pub fn work_spent(&self) -> u64 {
        self.work_spent.load(Relaxed)
    }

    /// The work done so far, under any share.
    pub fn work_done(&self) -> u64 {
        self.account.work_done.load(Relaxed)
    }

    /// Fails once the search must stop.
    pub fn check(&self) -> Result<(), Stop> {
        if self
            .account
            .cancel
            .iter()
            .chain(&self.called_off)
            .any(Cancel::is_cancelled)
        {
            return Err(Stop::Cancelled);
        }
        if self.is_late() || self.work_spent() >= self.work_allowed {
            Err(Stop::Time)
        } else {
            Ok(())
        }
    }

    /// Whether the caller's own time is up, or it has cancelled: nothing more will be searched.
    pub fn is_over(&self) -> bool {
        self.account
            .cancel
            .as_ref()
            .is_some_and(Cancel::is_cancelled)
            || self.is_late()
    }

    /// The time until this budget ends, if it does.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Runs `job`, and adds the processor time that this thread spends on it to the account.
    pub fn timing<T>(&self, job: impl FnOnce() -> T) -> T {
        let (began, result) = (thread_time(), job());
        let spent = thread_time().saturating_sub(began);
        self.account
            .cpu_nanoseconds
            .fetch_add(spent.as_nanos() as u64, Relaxed);
        result
    }

    /// The processor time of all the jobs that were timed.
    pub fn cpu_time(&self) -> Duration {
        Duration::from_nanos(self.account.cpu_nanoseconds.load(Relaxed))
    }

    /// A counter of one thread's work.
    pub fn meter(&self) -> Meter<'_> {
        Meter {
            budget: self,
            unreported: 0,
            reported: 0,
        }
    }

    /// A claim on no memory yet.
    pub fn empty_lease(&self) -> Lease {
        Lease {
            account: Arc::clone(&self.account),
            bytes: 0,
        }
    }

    /// Claims memory, which must be done before allocating it.
    pub fn lease(&self, bytes: usize) -> Result<Lease, Stop> {
        let mut lease = self.empty_lease();
        lease.grow(bytes)?;
        Ok(lease)
    }

    /// The memory that can still be claimed.
    pub fn memory_left(&self) -> usize {
        self.account.memory_limit - self.account.memory_used.load(Relaxed)
    }

    /// The most memory that was claimed at one time.
    pub fn memory_peak(&self) -> usize {
        self.account.memory_peak.load(Relaxed)
    }

    /// Adds to the count of states visited.
    pub fn count_states(&self, states: u64) {
        self.account.states.fetch_add(states, Relaxed);
    }

    /// States visited so far.
    pub fn states(&self) -> u64 {
        self.account.states.load(Relaxed)
    }

    /// Notes the size of the next layer from the start, which is `end` 0, or from the goal.
    pub fn count_layer(&self, end: usize, states: u64) {
        if let Some(layers) = &self.account.layers {
            layers.lock().unwrap_or_else(PoisonError::into_inner)[end].push(states);
        }
    }

    /// The layers from each end, if they were kept.
    pub fn layers(&self) -> Option<[Vec<u64>; 2]> {
        let layers = self.account.layers.as_ref()?.lock();
        Some(layers.unwrap_or_else(PoisonError::into_inner).clone())
    }

    fn is_late(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn charge(&self, work: u64) {
        self.account.work_done.fetch_add(work, Relaxed);
        self.work_spent.fetch_add(work, Relaxed);
    }
}

#[cfg(not(target_family = "wasm"))]
fn thread_time() -> Duration {
    cpu_time::ThreadTime::try_now().map_or(Duration::ZERO, |time| time.as_duration())
}

/// A browser tells only the wall time.
#[cfg(target_family = "wasm")]
fn thread_time() -> Duration {
    static FIRST: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    FIRST.elapsed()
}

/// Counts work cheaply, and polls the budget now and then.
pub struct Meter<'a> {
    budget: &'a Budget,
    unreported: u64,
    reported: u64,
}

impl Meter<'_> {
    /// Records `work` units, and fails if the search must stop.
    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.unreported += work;
        if self.unreported < POLL_INTERVAL {
            Ok(())
        } else {
            self.poll()
        }
    }

    /// All the work recorded on this meter.
    pub fn spent(&self) -> u64 {
        self.reported + self.unreported
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stop> {
        self.reported += self.unreported;
        self.budget.charge(std::mem::take(&mut self.unreported));
        self.budget.check()
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.budget.charge(self.unreported);
    }
}

/// A claim on part of the memory limit, given back when dropped.
pub struct Lease {
    account: Arc<Account>,
    bytes: usize,
}

impl Lease {
    /// An empty claim under the same limit, for memory that is freed sooner.
    pub fn sibling(&self) -> Self {
        Self {
            account: Arc::clone(&self.account),
            bytes: 0,
        }
    }

    /// Claims `bytes` more.
    #[inline]
    pub fn grow(&mut self, bytes: usize) -> Result<(), Stop> {
        if bytes == 0 {
            return Ok(());
        }
        let account = &*self.account;
        let within_limit = |used: usize| {
            used.checked_add(bytes)
                .filter(|&sum| sum <= account.memory_limit)
        };
        let before = account
            .memory_used
            .fetch_update(Relaxed, Relaxed, within_limit)
            .or(Err(Stop::Memory))?;
        if before + bytes > account.memory_peak.load(Relaxed) {
            account.memory_peak.fetch_max(before + bytes, Relaxed);
        }
        self.bytes += bytes;
        Ok(())
    }

    /// Gives back up to `bytes`.
    #[inline]
    pub fn shrink(&mut self, bytes: usize) {
        let bytes = bytes.min(self.bytes);
        if bytes > 0 {
            self.account.memory_used.fetch_sub(bytes, Relaxed);
            self.bytes -= bytes;
        }
    }

    /// Claims and allocates an empty vector with room for `capacity` items.
    pub fn vec<T>(&mut self, capacity: usize) -> Result<Vec<T>, Stop> {
        self.grow(capacity.saturating_mul(size_of::<T>()))?;
        let mut items = Vec::new();
        items.try_reserve_exact(capacity).or(Err(Stop::Memory))?;
        Ok(items)
    }

    /// Claims and allocates `len` copies of `value`.
    pub fn filled<T: Clone>(&mut self, len: usize, value: T) -> Result<Vec<T>, Stop> {
        let mut items = self.vec(len)?;
        items.resize(len, value);
        Ok(items)
    }

    /// Claims and allocates `len` zeros. The system maps large ones only as they are touched.
    pub fn zeroed<T: bytemuck::Zeroable>(&mut self, len: usize) -> Result<Vec<T>, Stop> {
        self.grow(len.saturating_mul(size_of::<T>()))?;
        bytemuck::try_zeroed_vec(len).or(Err(Stop::Memory))
    }

    /// Makes room for `more` items in a vector whose capacity this lease covers.
    #[inline]
    pub fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        if more <= items.capacity() - items.len() {
            Ok(())
        } else {
            self.enlarge(items, more)
        }
    }

    #[cold]
    fn enlarge<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        let spare = items.capacity() - items.len();
        let extra = (more - spare).max(items.capacity() / 2).max(4);
        self.grow(extra.saturating_mul(size_of::<T>()))?;
        items.try_reserve_exact(spare + extra).or(Err(Stop::Memory))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.shrink(self.bytes);
    }
}
