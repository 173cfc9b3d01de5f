//! A record as the predicate of SLSA provenance, version 1. `docs/signing.md` describes its fields.

use serde_json::{Value, json};

use manifestry_engine::model::{Checkpoint, DocumentKey, Event, Name, Record, RecordInput};

pub(super) const TYPE: &str = "https://slsa.dev/provenance/v1";

/// That of the application's repository.
pub(super) fn name(key: &DocumentKey) -> String {
    format!("{}/{}", key.namespace.as_ref().map_or("", Name::as_str), key.name)
}

/// `record` has been disclosed, and `event` stored it. What its writer said is left out, but for the `source`, which
/// the artifact has too.
pub(super) fn of(record: &Record, event: &Event) -> Value {
    let attested = event.attested.as_ref();
    let mut predicate = json!({
        "buildDefinition": {
            "buildType": "urn:manifestry:render:v1",
            "externalParameters": {"application": name(&record.key), "source": event.attribution.claims.source},
            "internalParameters": {
                "record": record.number,
                "actor": record.attribution.actor,
                "issuer": attested.map(|it| &it.issuer),
                "commit": attested.and_then(|it| it.commit.as_ref()),
                "run": attested.and_then(|it| it.run.as_ref()),
                "checkpoint": Checkpoint { seq: event.seq, hash: event.hash }.to_string(),
            },
            "resolvedDependencies": Vec::from_iter(record.inputs.iter().filter_map(dependency)),
        },
        "runDetails": {
            "builder": {"id": "urn:manifestry:server", "version": {"engine": record.engine}},
            "metadata": {"invocationId": record.id, "finishedOn": record.created_at},
            "byproducts": [{"name": "manifests.yaml", "digest": {"sha256": record.digest.hex()}}],
        },
    });
    for parameters in ["externalParameters", "internalParameters"] {
        if let Some(fields) = predicate["buildDefinition"][parameters].as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
    }
    predicate
}

fn dependency(input: &RecordInput) -> Option<Value> {
    let (key, revision) = input.stored()?;
    let mut described = json!({"uri": format!("urn:manifestry:{key}@{revision}")});
    if let Some(digest) = input.digest {
        described["digest"] = json!({"sha256": digest.hex()});
    }
    Some(described)
}
