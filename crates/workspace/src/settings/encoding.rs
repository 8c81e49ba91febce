//! The encoding that a team declares for its source files.

use std::path::Path;

use encoding_rs::{Encoding, ISO_2022_JP, UTF_8};

use super::analyzer_config::{Key, Value};
use super::{Overrides, Settings};
use crate::Problem;
use crate::folders::Surroundings;

impl Settings {
    /// `CodePage` goes before `charset`, since it is the one that the compiler reads.
    pub fn encoding_of(
        &mut self,
        file: &Path,
        around: &Surroundings,
        overrides: &Overrides,
        warnings: &mut Vec<Problem>,
    ) -> &'static Encoding {
        let build = self.build(around, overrides, warnings);
        let (setting, declared) = match &build.code_page {
            Some(number) => ("CodePage", of_code_page(number)),
            None => {
                let values = self.values(file, around, &build, |key| key == Key::Charset, warnings);
                let Some(&Value::Charset(declared)) = values.get(&Key::Charset) else {
                    return UTF_8;
                };
                ("charset", declared)
            }
        };
        // ISO-2022-JP looks like ASCII, and so would be honoured only for some files.
        declared.filter(|&encoding| encoding != ISO_2022_JP).unwrap_or_else(|| {
            let message =
                format!("read as UTF-8, since its `{setting}` is not one that caplint knows");
            warnings.push(Problem::warning(file, message));
            UTF_8
        })
    }
}

fn of_code_page(number: &str) -> Option<&'static Encoding> {
    codepage::to_encoding_no_replacement(number.parse().ok()?)
}

pub(super) fn of_charset(name: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(name.trim_end_matches("-bom").as_bytes())
}
