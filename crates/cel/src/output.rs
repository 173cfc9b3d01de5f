//! Turns a result back into part of a tree.

use std::sync::Arc;

use manifestry_value::{Fault, Key, Map, Node, Style, Trail, Value};

use super::datum::Form;
use super::meter::Meter;
use super::{Datum, Outcome, Work, cost, failed};

impl Meter<'_> {
    /// Written parts keep their origin and gain `way`; computed ones take the expression's origin.
    pub fn output(&mut self, datum: &Datum, way: Option<&Arc<Trail>>) -> Outcome<Node> {
        self.part(datum, false, way)
    }

    fn part(&mut self, datum: &Datum, secret: bool, way: Option<&Arc<Trail>>) -> Outcome<Node> {
        let secret = secret || datum.secret;
        let (text, style) = match &datum.form {
            Form::Written(node) => {
                let mut node = node.clone();
                if secret {
                    let extent = self.work.measure(&node, cost::ENTRY)?;
                    self.work.spend_on_bytes(extent.bytes)?;
                    conceal(&mut node);
                }
                return Ok(if let Some(way) = way { self.work.carry(node, way)? } else { node });
            }
            Form::List(items) => {
                self.work.spend(cost::COLLECTION + cost::ITEM * items.len())?;
                let mut nodes = Vec::with_capacity(items.len());
                for item in items.iter() {
                    nodes.push(self.part(item, secret, way)?);
                }
                return Ok(Node::list(nodes, self.origin));
            }
            Form::Map(entries) => {
                self.work.spend(2 * cost::COLLECTION + cost::ENTRY * entries.len())?;
                let mut map = Map::with_capacity_and_hasher(entries.len(), Default::default());
                for (text, (key, value)) in entries.iter() {
                    self.work.spend_on_bytes(text.len())?;
                    let origin = key.written().map_or(self.origin, |node| &node.origin).clone();
                    let key = Key { text: text.clone(), origin, secret: secret || key.is_secret() };
                    map.insert(key, self.part(value, secret, way)?);
                }
                return Ok(Node::map(map, self.origin));
            }
            Form::Null => return Ok(Node::null(self.origin)),
            Form::Double(double) if !double.is_finite() => {
                return Err(failed("the result is infinite or not a number, and a manifest cannot hold that"));
            }
            Form::String(text) => (text.clone(), Style::Quoted),
            Form::Bool(_) | Form::Int(_) | Form::Uint(_) | Form::Huge(_) | Form::Double(_) => {
                (self.text(datum)?, Style::Typed)
            }
            Form::Bytes(_)
            | Form::Timestamp(_)
            | Form::Duration(_)
            | Form::Type(_)
            | Form::Optional(_)
            | Form::Opaque(_) => (self.text(datum)?, Style::Quoted),
        };
        self.work.spend(cost::STEP)?;
        let mut node = Node::scalar(text, style, self.origin);
        if secret {
            node.mark_secret();
        }
        Ok(node)
    }
}

impl Work {
    /// [`Node::along`], paying for the copy of a trail that the node has already.
    pub fn carry(&mut self, node: Node, way: &Arc<Trail>) -> Result<Node, Fault> {
        if let Some(own) = node.trail() {
            let steps = own.via.len() + way.via.len();
            self.spend(cost::TRAIL + cost::STEP * steps + cost::ITEM * (own.overrode.len() + 2 * own.retyped.len()))?;
        }
        Ok(node.along(way))
    }
}

/// Makes every scalar and key secret.
fn conceal(node: &mut Node) {
    node.for_each_mut(&mut |node| match &mut node.value {
        Value::Scalar(scalar) => scalar.secret = true,
        Value::Map(entries) => {
            let secret = entries.iter().map(|(key, value)| (Key { secret: true, ..key.clone() }, value.clone()));
            *entries = Arc::new(secret.collect());
        }
        Value::List(_) => {}
    });
}
