//! What runs for every record of a scan does not allocate.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use magicbyte::kafka::{checks, headers, record::Record};
use magicbyte::protocol::Options;
use magicbyte::sources::text::read_headers;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: both methods pass their arguments on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn headers_with_no_finding_cost_no_allocation() {
    let known = "traceparent=00-7c1e52a09db84f36a1d0c4be93f5270a-5be2c91f04a7d863-01\ntracestate=a=1,b=2\n\
                 baggage=city=K%C3%B6ln\nuber-trace-id=abc:def:0:1\ncontent-type=application/json\n\
                 ce_specversion=1.0\nce_id=1\nce_source=/shop\nce_type=sold\nkafka_deliveryAttempt=0x00000001";
    let lines = (0..200).fold(known.to_owned(), |lines, index| format!("{lines}\nk{index}=0xff"));
    let headers = Some(read_headers(lines.as_bytes()).0);
    let record = Record { topic: Some("orders".into()), headers, ..Record::from_value(vec![0; 9000]) };
    let (options, mut findings, mut out) = (Options::default(), Vec::new(), Vec::with_capacity(1 << 16));

    let before = ALLOCATIONS.get();
    headers::write_json(record.headers(), &mut out);
    checks::check(&record, false, &options, &mut findings);
    let hints = (headers::announced_format(&record), headers::original_topic(&record));
    assert_eq!((ALLOCATIONS.get() - before, findings, hints), (0, Vec::new(), (Some("json"), None)));
}
