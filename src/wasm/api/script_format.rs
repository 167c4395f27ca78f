//! A format that a caller of the JavaScript API wrote. `www/js/api/format.js` is its other half.

use wasm_bindgen::prelude::*;

use crate::decode::{Error, Result, Sink};
use crate::formats::{Evidence, Fit, Format, Payload, json::Json};
use crate::protocol::Side;
use crate::wasm::message_of;

#[wasm_bindgen]
extern "C" {
    /// The caller's functions.
    #[derive(Clone)]
    pub type Script;

    #[wasm_bindgen(method, getter)]
    fn name(this: &Script) -> String;

    #[wasm_bindgen(method, getter)]
    fn detects(this: &Script) -> bool;

    #[wasm_bindgen(method)]
    fn payload(this: &Script, bytes: &[u8], topic: Option<&str>, is_key: bool) -> JsValue;

    #[wasm_bindgen(method, js_name = addHeader)]
    fn add_header(this: &Script, payload: &JsValue, key: &str, value: Option<&[u8]>);

    #[wasm_bindgen(method, catch)]
    fn detect(this: &Script, payload: JsValue) -> std::result::Result<bool, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn decode(this: &Script, payload: JsValue) -> std::result::Result<String, JsValue>;
}

#[derive(Clone)]
pub(super) struct ScriptFormat {
    name: String,
    detects: bool,
    script: Script,
}

impl ScriptFormat {
    pub fn new(script: Script) -> Self {
        Self { name: script.name(), detects: script.detects(), script }
    }

    fn for_script(&self, &Payload { bytes, record, side, .. }: &Payload) -> JsValue {
        let payload = self.script.payload(bytes, record.topic.as_deref(), side == Side::Key);
        for header in record.headers() {
            self.script.add_header(&payload, &String::from_utf8_lossy(&header.key), header.value.as_deref());
        }
        payload
    }
}

impl Format for ScriptFormat {
    fn name(&self) -> &str {
        &self.name
    }

    fn title(&self) -> &str {
        &self.name
    }

    fn fit(&self, payload: &Payload) -> Fit {
        if !self.detects {
            return Fit::new(Evidence::Possible, "is used only when named");
        }
        match self.script.detect(self.for_script(payload)) {
            Ok(true) => Fit::new(Evidence::Certain, "its detect function says so"),
            Ok(false) => Fit::refused("its detect function says no"),
            Err(thrown) => Fit::refused(message_of(thrown)),
        }
    }

    fn decode(&self, payload: &Payload, sink: &mut Sink) -> Result<usize> {
        let length = payload.bytes.len();
        let json = self.script.decode(self.for_script(payload));
        let json = json.map_err(|thrown| Error::new(0..length, message_of(thrown)))?;
        let bytes = json.as_bytes();
        sink.in_buffer(&self.name, bytes, |sink| {
            Json::default().decode(&Payload { bytes, ..*payload }, sink)
        })?;
        Ok(length)
    }
}
