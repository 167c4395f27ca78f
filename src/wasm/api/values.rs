//! The JavaScript API's decoder of lone values, which keeps its schemas from call to call.

use wasm_bindgen::prelude::*;

use crate::decoder::{Decoder, SURVEY_SIZE};
use crate::kafka::record::Record;

#[wasm_bindgen]
extern "C" {
    /// Where the values' lines and findings go.
    pub type ValueOutput;

    #[wasm_bindgen(method)]
    fn write(this: &ValueOutput, chunk: &[u8]);

    #[wasm_bindgen(method, js_name = report)]
    fn report_at(this: &ValueOutput, code: &str, severity: &str, message: &str, index: usize);
}

/// Decodes values that a consumer already holds.
#[wasm_bindgen]
pub struct ValueDecoder {
    decoder: Decoder,
    has_surveyed: bool,
    lines: Vec<u8>,
}

impl ValueDecoder {
    pub(super) fn new(decoder: Decoder) -> Self {
        Self { decoder, has_surveyed: false, lines: Vec::new() }
    }
}

#[wasm_bindgen]
impl ValueDecoder {
    /// Decodes values that lie end to end in `packed`. A negative length is a null value.
    pub fn decode(&mut self, mut packed: &[u8], lengths: &[i32], output: &ValueOutput) {
        let values = lengths.iter().map(move |&length| packed.split_off(..usize::try_from(length).ok()?));
        if !self.has_surveyed && lengths.len() >= SURVEY_SIZE {
            let sample: Vec<_> = values.clone().flatten().take(SURVEY_SIZE).map(Record::from_value).collect();
            self.decoder.survey(&sample);
            self.has_surveyed = true;
        }
        for (index, value) in values.enumerate() {
            for finding in self.decoder.write_value(value, &mut self.lines) {
                output.report_at(finding.code.into(), finding.severity.into(), &finding.message(), index);
            }
        }
    }

    /// Hands over the lines so far.
    pub fn flush(&mut self, output: &ValueOutput) {
        output.write(&self.lines);
        self.lines.clear();
    }
}
