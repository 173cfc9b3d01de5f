//! `-f` and the `--set` family.

use std::path::{Path, PathBuf};

use super::network::Network;
use crate::cli::{Failure, files};
use manifestry_engine::chart::{Setting, SettingForm, read_values};
use manifestry_value::limits::{MAX_INPUT_BYTES, input_too_large};
use manifestry_value::{Code, Fault, Node, mishaps};

#[derive(clap::Args)]
pub(super) struct ValuesArgs {
    /// A file of values, its URL, or `-` for standard input; may be repeated, and the last wins
    #[arg(short = 'f', long = "values", value_delimiter = ',', value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Values over those of files: a.b=1,list[0]=x,other={x,y}
    #[arg(long, value_name = "PATH=VALUE", allow_hyphen_values = true)]
    set: Vec<String>,
    /// The same, but each value is a string
    #[arg(long, value_name = "PATH=VALUE", allow_hyphen_values = true)]
    set_string: Vec<String>,
    /// The same, but each value is JSON; or one JSON object
    #[arg(long, value_name = "PATH=JSON")]
    set_json: Vec<String>,
    /// The same, but each value is the text of a file
    #[arg(long, value_name = "PATH=FILE")]
    set_file: Vec<String>,
    /// One string, commas and backslashes included
    #[arg(long, value_name = "PATH=TEXT")]
    set_literal: Vec<String>,
}

impl ValuesArgs {
    /// In Helm's order, which is by the kind of flag and not by the command line.
    pub fn read(&self, network: &mut Network<'_>) -> Result<(Vec<Node>, Vec<Setting>), Fault> {
        let (mut layers, mut settings) = (Vec::new(), Vec::new());
        for path in self.files.iter().filter(|path| !path.as_os_str().is_empty()) {
            let file = read(path, network)?;
            layers.extend(read_values(&file.bytes, file.name)?);
        }
        let mut text_of = |path: &str| match read(Path::new(path), network).map_err(|fault| fault.message)?.bytes {
            bytes if bytes.len() > MAX_INPUT_BYTES => Err(input_too_large().message),
            bytes => {
                String::from_utf8(bytes).map_err(|_| format!("{path} is not UTF-8 text; encode it in base64 first"))
            }
        };
        let flags = [
            ("--set-json", &self.set_json),
            ("--set", &self.set),
            ("--set-string", &self.set_string),
            ("--set-file", &self.set_file),
            ("--set-literal", &self.set_literal),
        ];
        for (flag, text) in flags.into_iter().flat_map(|(flag, texts)| texts.iter().map(move |text| (flag, text))) {
            let form = match flag {
                "--set" => SettingForm::Typed,
                "--set-string" => SettingForm::Text,
                "--set-json" => SettingForm::Json,
                "--set-file" => SettingForm::File(&mut text_of),
                _ => SettingForm::Literal,
            };
            let path = text.split(['=', '{']).next().unwrap_or_default();
            settings.extend(Setting::parse_all(format!("{flag} {path}").trim_end(), text, form)?);
        }
        layers.iter().try_for_each(mishaps::refuse_ciphertext)?;
        Ok((layers, settings))
    }
}

fn read(path: &Path, network: &mut Network<'_>) -> Result<files::File, Fault> {
    if let Some(url) = path.to_str().filter(|text| text.starts_with("https://") || text.starts_with("http://")) {
        return network.file(url);
    }
    files::read(path).map_err(|failure| match failure {
        Failure::Usage(message) | Failure::Other(message) => Fault::new(Code::NotFound, message),
        _ => Fault::new(Code::NotFound, format!("cannot read {}", path.display())),
    })
}
