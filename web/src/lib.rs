//! The three functions through which `worker.js` speaks to the debugger, and the one buffer that
//! carries each request in and its reply out.
#![cfg(target_family = "wasm")]

use std::cell::RefCell;

use waitscope::Page;

thread_local! {
    static PAGE: RefCell<Page> = RefCell::default();
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

/// Makes room for a request.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) {
    BUFFER.set(vec![0; length]);
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer() -> *mut u8 {
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

/// Puts the reply in place of the request, and gives its length.
#[unsafe(no_mangle)]
pub extern "C" fn serve() -> usize {
    let reply = PAGE.with_borrow_mut(|page| page.serve(&BUFFER.take()));
    BUFFER.set(reply.expect("the page sends only requests that the program knows"));
    BUFFER.with_borrow(Vec::len)
}
