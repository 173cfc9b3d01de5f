//! What the server counts for Prometheus. No counter's labels come from the data.

use std::time::{Duration, Instant};

use prometheus_client::encoding::{EncodeLabelSet, prometheus_text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

use super::{Error, Result, Service};
use manifestry_engine::model::{DocumentKey, Name, Time};

const SECONDS: [f64; 12] = [0.0001, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 5.0, 30.0];

type ByRoute = Family<[(&'static str, String); 1], Histogram, fn() -> Histogram>;
type ByOutcome = Family<[(&'static str, &'static str); 1], Counter>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
pub struct RequestLabels {
    pub method: &'static str,
    /// The route's pattern, never a request's own path.
    pub route: String,
    pub status: u16,
}

pub struct Metrics {
    registry: Registry,
    requests: Family<RequestLabels, Counter>,
    request_times: ByRoute,
    render_times: Histogram,
    render_failures: Counter,
    writes: ByOutcome,
    write_times: Histogram,
    writes_waiting: Gauge,
    lock_times: Histogram,
    write_conflicts: Counter,
    deliveries: ByOutcome,
    outbox_depth: Gauge,
}

/// It can go to another thread with the work that it times.
pub(super) struct Timer(Histogram);

impl Timer {
    pub fn time<T>(&self, work: impl FnOnce() -> T) -> T {
        let (started, result) = (Instant::now(), work());
        self.0.observe(started.elapsed().as_secs_f64());
        result
    }
}

/// Counts in a gauge until it is dropped.
pub(super) struct Counted(Gauge);

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Metrics {
    pub(super) fn new() -> Metrics {
        fn add<M: Metric + Clone>(registry: &mut Registry, metric: M, name: &str, help: &str) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let times: fn() -> Histogram = || Histogram::new(SECONDS);
        let by_outcome = |outcomes: &[&'static str]| {
            let family = ByOutcome::default();
            // A series that appears only with its first increase hides that increase from `rate`.
            outcomes.iter().for_each(|outcome| drop(family.get_or_create(&[("outcome", *outcome)])));
            family
        };
        let mut registry = Registry::with_prefix("manifestry");
        let r = &mut registry;
        Metrics {
            requests: add(r, Family::default(), "http_requests", "Requests answered"),
            request_times: add(
                r,
                Family::new_with_constructor(times),
                "http_request_duration_seconds",
                "Time to answer",
            ),
            render_times: add(r, times(), "render_duration_seconds", "Time of one render"),
            render_failures: add(r, Counter::default(), "render_failures", "Renders that ended in errors"),
            writes: add(
                r,
                by_outcome(&["committed", "refused", "failed"]),
                "writes",
                "Writes whose body could be read",
            ),
            write_times: add(r, times(), "write_duration_seconds", "Time of a write, with its wait and its commit"),
            writes_waiting: add(r, Gauge::default(), "writes_waiting", "Writes that wait for the lock"),
            lock_times: add(r, times(), "write_lock_duration_seconds", "Time for which one write held the lock"),
            write_conflicts: add(r, Counter::default(), "write_conflicts", "Times that a write's inputs had changed"),
            deliveries: add(
                r,
                by_outcome(&["delivered", "failed"]),
                "webhook_deliveries",
                "Attempts to announce a record",
            ),
            outbox_depth: add(r, Gauge::default(), "outbox_depth", "Announcements that wait, over all webhooks"),
            registry,
        }
    }

    pub fn count_request(&self, labels: RequestLabels, took: Duration) {
        self.requests.get_or_create(&labels).inc();
        self.request_times.get_or_create(&[("route", labels.route)]).observe(took.as_secs_f64());
    }

    pub(super) fn time_render(&self, took: Duration) {
        self.render_times.observe(took.as_secs_f64());
    }

    pub(super) fn render_timer(&self) -> Timer {
        Timer(self.render_times.clone())
    }

    pub(super) fn count_waiting_write(&self) -> Counted {
        self.writes_waiting.inc();
        Counted(self.writes_waiting.clone())
    }

    pub(super) fn time_lock(&self, held: Duration) {
        self.lock_times.observe(held.as_secs_f64());
    }

    pub(super) fn count_write_conflict(&self) {
        self.write_conflicts.inc();
    }

    pub(super) fn count_render_failures(&self, count: usize) {
        self.render_failures.inc_by(count as u64);
    }

    pub(super) fn count_write(&self, error: Option<&Error>, took: Duration) {
        let outcome = match error {
            None => "committed",
            Some(Error::Store(_) | Error::Internal(_)) => "failed",
            Some(_) => "refused",
        };
        self.writes.get_or_create(&[("outcome", outcome)]).inc();
        self.write_times.observe(took.as_secs_f64());
    }

    /// `expiries` and `held` are those that the caller may see, and so are in no registry that callers share.
    pub(super) fn encode(&self, outbox_depth: i64, expiries: &[(DocumentKey, Time)], held: usize) -> Result<String> {
        self.outbox_depth.set(outbox_depth);
        let (mut own, gauges) = (Registry::with_prefix("manifestry"), Family::<[(&str, String); 2], Gauge>::default());
        for (key, time) in expiries {
            let namespace = key.namespace.as_ref().map(Name::to_string).unwrap_or_default();
            let labels = [("namespace", namespace), ("application", key.name.to_string())];
            gauges.get_or_create(&labels).set(time.timestamp().as_second());
        }
        own.register(
            "certificate_expiry_timestamp_seconds",
            "When an application's first generated certificate expires",
            gauges,
        );
        own.register(
            "held_applications",
            "Applications that a rollback or a forced write holds",
            ConstGauge::new(held as i64),
        );
        let mut text = String::new();
        let written = [&self.registry, &own].into_iter().try_for_each(|it| prometheus_text::encode(&mut text, it));
        written.map(|()| text).map_err(|error| Error::internal("writing the metrics", error))
    }

    pub(super) fn count_deliveries(&self, delivered: usize, failed: bool) {
        self.deliveries.get_or_create(&[("outcome", "delivered")]).inc_by(delivered as u64);
        self.deliveries.get_or_create(&[("outcome", "failed")]).inc_by(failed.into());
    }
}

impl Service {
    pub fn metrics(&self) -> &Metrics {
        &self.metrics
    }
}
