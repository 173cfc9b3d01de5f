//! The default values of a chart and of its subcharts, converted when a render first needs them.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::Chart;
use manifestry_gotemplate::{Frozen, Mark, MarkTable, Marks};
use manifestry_value::Position;

/// A chart is copied in order to be changed, so a copy starts empty.
#[derive(Default)]
pub(in crate::chart) struct Conversion(OnceLock<(Converted, Arc<MarkTable>)>);

pub(in crate::chart) struct Converted {
    pub documents: Vec<Frozen>,
    /// Of the top-level scalars in `Chart.yaml`, which labels repeat in every object.
    pub metadata: HashMap<Position, Mark>,
    pub subcharts: Vec<Converted>,
}

impl Conversion {
    /// With the marks that a render must start from.
    pub fn of(&self, chart: &Chart) -> (&Converted, Marks) {
        let (defaults, table) = self.0.get_or_init(|| {
            let mut marks = Marks::default();
            (Converted::new(chart, &mut marks), marks.into_table())
        });
        (defaults, Marks::after(table))
    }
}

impl Clone for Conversion {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Converted {
    fn new(chart: &Chart, marks: &mut Marks) -> Self {
        let scalars = chart.metadata.written.children().filter(|node| node.as_scalar().is_some());
        Self {
            metadata: scalars.map(|node| (node.origin.position(), marks.written(node))).collect(),
            documents: chart.defaults.iter().map(|document| Frozen::new(document, marks)).collect(),
            subcharts: chart.subcharts.iter().map(|subchart| Self::new(subchart, marks)).collect(),
        }
    }
}
