//! A writer's consent to a hazard.

use std::fmt;
use std::str::FromStr;

use manifestry_value::Code;

use crate::model::{DocumentKey, Kind, Name};

/// `CODE` or `CODE:NAMESPACE/APPLICATION`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Acceptance {
    pub code: Code,
    /// Without one, it holds for all applications.
    pub application: Option<DocumentKey>,
}

impl Acceptance {
    pub fn covers(&self, code: Code, application: &DocumentKey) -> bool {
        self.code == code && self.application.as_ref().is_none_or(|own| own == application)
    }
}

impl FromStr for Acceptance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (code, application) = text.split_once(':').map_or((text, None), |(code, name)| (code, Some(name)));
        let Some(code) = Code::HAZARDS.into_iter().find(|known| known.to_string() == code) else {
            return Err(format!(
                "{code:?} is no hazard; they are {}",
                Code::HAZARDS.map(|it| it.to_string()).join(", ")
            ));
        };
        let key = |name: &str| match name.contains('/') {
            true => {
                DocumentKey::parse(name, Kind::Application, &Name::default_namespace()).map_err(|it| it.to_string())
            }
            false => Err(format!("write the application with its namespace, as in `{code}:default/shop`")),
        };
        Ok(Self { code, application: application.map(key).transpose()? })
    }
}

impl fmt::Display for Acceptance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.application {
            Some(DocumentKey { namespace: Some(namespace), name, .. }) => write!(f, "{}:{namespace}/{name}", self.code),
            _ => self.code.fmt(f),
        }
    }
}
