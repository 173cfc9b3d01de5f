//! Making an application's generated values anew.

use serde::Deserialize;
use utoipa::ToSchema;

use super::rollback::Intervention;
use crate::service::rendering::Job;
use crate::service::{Error, Result};
use manifestry_engine::model::{Hold, Record};
use manifestry_engine::render::Rotation;
use manifestry_value::Path;

/// Which generated values to make anew, as a record lists them. With neither field, all.
#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Rotate {
    /// `Kind/name`
    object: Option<String>,
    /// The fields at or below this path.
    path: Option<String>,
}

impl TryFrom<Rotate> for Intervention {
    type Error = Error;

    fn try_from(Rotate { object, path }: Rotate) -> Result<Self> {
        let path = path.as_deref().map(Path::parse).transpose();
        let path = path.map_err(|fault| Error::Malformed(format!("in `path`, {fault}")))?;
        Ok(Intervention::Rotate(Rotation { object, path }))
    }
}

/// A held application stays on its other inputs, as when a sensitive set changes.
pub(super) fn job(last: &Record, hold: Option<&Hold>, rotation: &Rotation) -> Result<Job> {
    let (key, generated) = (&last.key, last.key.generated_values());
    let job = match hold {
        _ if !last.inputs.iter().any(|input| input.names(&generated)) => {
            return Err(Error::Conflict(format!("{key} has no generated values")));
        }
        Some(Hold { secrets: true, record, .. }) => {
            return Err(Error::Conflict(format!("{key} is held on the secrets of record {record}; release it first")));
        }
        Some(hold) => Job::held(last, hold),
        None => Job::current(key, Some(last)),
    };
    Ok(Job { rotation: Some(rotation.clone()), ..job })
}
