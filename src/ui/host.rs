//! What the page needs from the JavaScript around it (`www/js/host.js`): the engine in its worker, files,
//! downloads, and how this instance was started.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, FileList};

use crate::protocol::session::InputFile;

#[wasm_bindgen]
extern "C" {
    /// One instance's surroundings. A clone is another handle on the same object.
    #[derive(Clone, PartialEq)]
    pub type Host;

    /// Whether this is an example inside someone else's page, as tall as its content.
    #[wasm_bindgen(method, getter)]
    pub fn embedded(this: &Host) -> bool;

    /// Whether the input may only be looked at.
    #[wasm_bindgen(method, getter, js_name = readOnly)]
    pub fn read_only(this: &Host) -> bool;

    /// Whether to leave out everything but the input and the answer.
    #[wasm_bindgen(method, getter)]
    pub fn compact(this: &Host) -> bool;

    /// Whether the browser's storage may be read and written.
    #[wasm_bindgen(method, getter, js_name = mayStore)]
    pub fn may_store(this: &Host) -> bool;

    /// What to show first: a share link's code, or an embed's attributes as JSON.
    #[wasm_bindgen(method, getter)]
    pub fn start(this: &Host) -> Option<String>;

    /// The address of the site's folder, with its last `/`. The single file and the element have none.
    #[wasm_bindgen(method, getter)]
    pub fn site(this: &Host) -> Option<String>;

    /// The page's own address, without its fragment.
    #[wasm_bindgen(method, getter)]
    pub fn address(this: &Host) -> String;

    /// How many workers are worth asking at once.
    #[wasm_bindgen(method, getter)]
    pub fn workers(this: &Host) -> u32;

    #[wasm_bindgen(method, js_name = attachPicked)]
    fn collect_picked(this: &Host, files: &FileList) -> Promise;

    #[wasm_bindgen(method, js_name = pause)]
    fn end_task(this: &Host) -> Promise;

    /// Hands bytes to the engine as if they were a dropped file.
    #[wasm_bindgen(method, js_name = attachBytes)]
    pub fn attach_bytes(this: &Host, path: &str, bytes: &[u8]) -> Attached;

    /// Takes the share link out of the site's address.
    #[wasm_bindgen(method, js_name = forgetLink)]
    pub fn forget_link(this: &Host);

    /// Saves `bytes` as a file.
    #[wasm_bindgen(method)]
    pub fn save(this: &Host, name: &str, bytes: &[u8]);

    #[wasm_bindgen(method, js_name = download)]
    fn open_download(this: &Host, name: &str, expected_size: f64) -> Promise;

    #[wasm_bindgen(method, js_name = ask)]
    fn send(this: &Host, worker: u32, name: &str, body: &[u8]) -> Promise;

    #[wasm_bindgen(method, js_name = attachDropped)]
    fn collect(this: &Host, transfer: &DataTransfer) -> Promise;

    #[wasm_bindgen(method, setter, js_name = onRestart)]
    fn set_on_restart(this: &Host, listener: JsValue);

    #[wasm_bindgen(method, setter, js_name = onLink)]
    fn set_on_link(this: &Host, listener: JsValue);

    /// A file that every worker can read, by its id, through `engine::Files`.
    #[derive(Clone, PartialEq)]
    pub type Attached;

    /// The number by which the engine reads the file.
    #[wasm_bindgen(method, getter)]
    pub fn id(this: &Attached) -> u32;

    /// The file's name, after the folders it was dropped in: `orders-0/00000000000000000000.log`.
    #[wasm_bindgen(method, getter)]
    pub fn path(this: &Attached) -> String;

    /// The browser's own handle on the file.
    #[wasm_bindgen(method, getter)]
    pub fn file(this: &Attached) -> web_sys::File;

    /// A file being saved in chunks.
    pub type Download;

    /// Gives up, and leaves nothing of what was written.
    #[wasm_bindgen(method)]
    pub fn abort(this: &Download);

    #[wasm_bindgen(method, js_name = write)]
    fn append(this: &Download, chunk: &[u8]) -> Promise;

    #[wasm_bindgen(method)]
    fn close(this: &Download) -> Promise;
}

/// What an awaited call to the host gives: its answer, or a sentence for the user.
pub type PageResult<T> = Result<T, String>;

impl Host {
    /// Asks the given worker, which starts when first asked. Each worker has a session of its own for this
    /// instance, and all read the same attached files. The query is sent at once, before the answer is
    /// awaited, and each worker answers in the order sent.
    pub fn ask_worker(
        &self,
        worker: u32,
        name: &str,
        body: &[u8],
    ) -> impl Future<Output = PageResult<Vec<u8>>> + use<> {
        let answer = self.send(worker, name, body);
        async { Ok(settled(answer).await?.unchecked_into::<Uint8Array>().to_vec()) }
    }

    /// Hands dropped or pasted files, and every file below dropped folders, to the engine, sorted by path.
    /// Call it inside the event's handler: the browser empties `transfer` afterwards.
    pub fn attach_dropped(
        &self,
        transfer: &DataTransfer,
    ) -> impl Future<Output = PageResult<Vec<Attached>>> + use<> {
        attached(self.collect(transfer))
    }

    /// The same for the files of an `<input type="file">`.
    pub fn attach_picked(&self, files: &FileList) -> impl Future<Output = PageResult<Vec<Attached>>> + use<> {
        attached(self.collect_picked(files))
    }

    /// Lets the browser draw, and answer the user.
    pub async fn pause(&self) {
        _ = settled(self.end_task()).await;
    }

    /// Starts a file of roughly `expected_size` bytes. A large one is streamed to a place that the user
    /// picks, where the browser allows, so call this soon after a click. `None` if the user declines.
    pub async fn download(&self, name: &str, expected_size: u64) -> PageResult<Option<Download>> {
        let download = settled(self.open_download(name, expected_size as f64)).await?;
        Ok((!download.is_undefined()).then(|| download.unchecked_into()))
    }

    /// Calls `listener` with a worker's number and a sentence for the user when that worker has died. Its
    /// successor has an empty session and the same attached files. The input may be what killed it, so
    /// send each input again once at most.
    pub fn on_restart(&self, listener: impl Fn(u32, String) + 'static) {
        self.set_on_restart(Closure::<dyn Fn(u32, String)>::new(listener).into_js_value());
    }

    /// Calls `listener` with the code of each share link that is followed from the open page.
    pub fn on_link(&self, listener: impl Fn(String) + 'static) {
        self.set_on_link(Closure::<dyn Fn(String)>::new(listener).into_js_value());
    }
}

async fn attached(files: Promise) -> PageResult<Vec<Attached>> {
    let files: js_sys::Array = settled(files).await?.unchecked_into();
    Ok(files.iter().map(JsCast::unchecked_into).collect())
}

impl Attached {
    /// The file as the engine knows it.
    pub fn describe(&self) -> InputFile {
        InputFile { id: self.id(), path: self.path(), size: self.size() }
    }

    /// The file's length in bytes.
    pub fn size(&self) -> u64 {
        self.file().size() as u64
    }

    /// The whole file as UTF-8 text, for small files such as schemas.
    pub async fn text(&self) -> PageResult<String> {
        let text = gloo_file::futures::read_as_text(&self.file().into()).await;
        text.map_err(|error| format!("`{}` cannot be read: {error}.", self.path()))
    }
}

impl Download {
    /// Appends a chunk. Fails when the disk is full, or past the size of a download that is not streamed.
    pub async fn write(&self, chunk: &[u8]) -> PageResult<()> {
        settled(self.append(chunk)).await.map(drop)
    }

    /// Saves what was written.
    pub async fn finish(self) -> PageResult<()> {
        settled(self.close()).await.map(drop)
    }
}

/// Awaits a promise that rejects with an `Error`.
pub(crate) async fn settled(promise: Promise) -> PageResult<JsValue> {
    JsFuture::from(promise).await.map_err(|error| error.unchecked_into::<js_sys::Error>().message().into())
}
