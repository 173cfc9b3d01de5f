//! Whose job starts next. It knows no threads and no clock.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::requester::SERVER;
use crate::service::{Error, Result};

const MOST_WAITING_PER_TOKEN: usize = 512;
const MOST_WAITING: usize = 4096;

/// How many jobs may run for each core, when each is its token's only one. It bounds their memory.
const JOBS_PER_CORE: usize = 4;

pub(super) struct Schedule<J> {
    cores: usize,
    /// Only the tokens that have a job.
    lines: HashMap<Arc<str>, Line<J>>,
    running: usize,
    waiting: usize,
    /// Numbers both jobs and turns.
    counter: u64,
}

struct Line<J> {
    waiting: VecDeque<(u64, J)>,
    running: usize,
    last_turn: u64,
}

/// Names a job while it waits.
pub(super) struct Entry {
    pub token: Arc<str>,
    id: u64,
}

impl<J> Schedule<J> {
    pub fn new(cores: usize) -> Self {
        Schedule { cores, lines: HashMap::new(), running: 0, waiting: 0, counter: 0 }
    }

    pub fn check_room(&self, token: &str) -> Result<()> {
        match self.lines.get(token) {
            Some(line) if line.waiting.len() >= MOST_WAITING_PER_TOKEN => Err(Error::OverShare),
            Some(_) if self.waiting >= MOST_WAITING => Err(Error::Overloaded("too many renders are waiting")),
            _ => Ok(()),
        }
    }

    pub fn is_idle(&self) -> bool {
        self.running == 0
    }

    pub fn is_running(&self, token: &str) -> bool {
        self.lines.get(token).is_some_and(|line| line.running > 0)
    }

    /// At the end of its token's line, or with `first` at the front.
    pub fn add(&mut self, token: &Arc<str>, job: J, first: bool) -> Entry {
        self.counter += 1;
        self.waiting += 1;
        let id = self.counter;
        let new = || Line { waiting: VecDeque::new(), running: 0, last_turn: id };
        let line = self.lines.entry(token.clone()).or_insert_with(new);
        line.waiting.insert(if first { 0 } else { line.waiting.len() }, (id, job));
        Entry { token: token.clone(), id }
    }

    /// `None` if the job has begun.
    pub fn withdraw(&mut self, entry: &Entry) -> Option<J> {
        let line = self.lines.get_mut(&entry.token)?;
        let (_, job) = line.waiting.remove(line.waiting.iter().position(|(id, _)| *id == entry.id)?)?;
        self.waiting -= 1;
        self.forget_if_idle(&entry.token);
        Some(job)
    }

    /// The job of the token that has the fewest running, and among those has waited longest. A token's second job
    /// needs an idle core. Its first does not, so small work never waits for somebody else's long render to end.
    pub fn start_next(&mut self) -> Option<(Arc<str>, J)> {
        let (cores, running) = (self.cores, self.running);
        let may_start = |token: &str, line: &Line<J>| match line.running {
            own if token == SERVER => own < cores,
            0 => running < JOBS_PER_CORE * cores,
            _ => running < cores,
        };
        let ready = self.lines.iter_mut().filter(|(token, line)| !line.waiting.is_empty() && may_start(token, line));
        let (token, line) = ready.min_by_key(|(_, line)| (line.running, line.last_turn))?;
        let (_, job) = line.waiting.pop_front()?;
        self.counter += 1;
        (line.running, line.last_turn) = (line.running + 1, self.counter);
        (self.running, self.waiting) = (running + 1, self.waiting - 1);
        Some((token.clone(), job))
    }

    pub fn end(&mut self, token: &str) {
        if let Some(line) = self.lines.get_mut(token) {
            line.running -= 1;
            self.running -= 1;
        }
        self.forget_if_idle(token);
    }

    fn forget_if_idle(&mut self, token: &str) {
        if self.lines.get(token).is_some_and(|line| line.running == 0 && line.waiting.is_empty()) {
            self.lines.remove(token);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_jobs(cores: usize, tokens: &str) -> Schedule<()> {
        let mut schedule = Schedule::new(cores);
        tokens.chars().for_each(|token| drop(schedule.add(&token.to_string().into(), (), false)));
        schedule
    }

    fn start_all(schedule: &mut Schedule<()>) -> String {
        std::iter::from_fn(|| schedule.start_next()).map(|(token, ())| token.to_string()).collect()
    }

    #[test]
    fn one_token_may_have_every_core_until_another_comes() {
        let mut schedule = with_jobs(2, "aaaaa");
        assert_eq!(start_all(&mut schedule), "aa");
        (0..2).for_each(|_| drop(schedule.add(&"b".into(), (), false)));
        assert_eq!(start_all(&mut schedule), "b");
        for (ended, started) in [("a", ""), ("a", "a"), ("b", "b"), ("b", "a")] {
            schedule.end(ended);
            assert_eq!(start_all(&mut schedule), started);
        }
    }

    #[test]
    fn more_tokens_than_places_take_turns() {
        let mut schedule = with_jobs(1, "aaabbbcccdddeeefff");
        let mut order = start_all(&mut schedule);
        assert_eq!(order, "abcd");
        for at in 0..18 {
            schedule.end(&order[at..=at]);
            order += &start_all(&mut schedule);
        }
        assert_eq!(order, "abcdef".repeat(3));
        assert!(schedule.lines.is_empty());
    }

    #[test]
    fn the_server_waits_for_no_token() {
        let mut schedule = with_jobs(1, "abcde");
        start_all(&mut schedule);
        schedule.add(&SERVER.into(), (), false);
        assert_eq!(schedule.start_next().map(|(token, ())| token).as_deref(), Some(SERVER));
    }

    #[test]
    fn a_full_line_refuses_its_own_token_alone() {
        let schedule = with_jobs(2, &"a".repeat(MOST_WAITING_PER_TOKEN));
        assert!(schedule.check_room("a").is_err_and(|error| matches!(error, Error::OverShare)));
        assert!(schedule.check_room("b").is_ok());

        let schedule = with_jobs(2, &"abcdefghijklmnop".repeat(MOST_WAITING / 16));
        assert!(schedule.check_room("a").is_err_and(|error| matches!(error, Error::Overloaded(_))));
        assert!(schedule.check_room("z").is_ok());
    }
}
