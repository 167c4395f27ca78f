//! Short pieces of JSON. Several are appended with one check for room, instead of one for each.

use std::mem::MaybeUninit;

const ROOM: usize = 128;

/// A piece of JSON of a few bytes. A tuple of tokens is one too, up to 128 bytes in all.
pub trait Token {
    /// Adds its text.
    fn put(self, room: &mut Room);
}

/// The free space at the end of a buffer.
pub struct Room<'a> {
    spare: &'a mut [MaybeUninit<u8>; ROOM],
    /// How many bytes at the start of `spare` have been written.
    used: usize,
}

/// Appends a token.
#[inline(always)]
pub fn put(out: &mut Vec<u8>, token: impl Token) {
    if out.capacity() - out.len() < ROOM {
        grow(out);
    }
    let length = out.len();
    let Some(spare) = out.spare_capacity_mut().first_chunk_mut() else { unreachable!() };
    let mut room = Room { spare, used: 0 };
    token.put(&mut room);
    let used = room.used;
    // Safe code must fill the room with zeros first, which doubles the time to write a small number in WebAssembly.
    // SAFETY: only `Start` adds to `used`, and only bytes that it has written within the capacity.
    unsafe { out.set_len(length + used) };
}

#[cold]
#[inline(never)]
fn grow(out: &mut Vec<u8>) {
    out.reserve(ROOM);
}

/// So many bytes at the start of a block.
pub struct Start<'a, const N: usize>(pub &'a [u8; N], pub usize);

impl<const N: usize> Token for Start<'_, N> {
    #[inline(always)]
    fn put(self, room: &mut Room) {
        let Some(space) = room.spare[room.used..].first_chunk_mut::<N>() else {
            panic!("the tokens are too long")
        };
        space.write_copy_of_slice(self.0);
        room.used += self.1.min(N);
    }
}

impl<const N: usize> Token for &[u8; N] {
    #[inline(always)]
    fn put(self, room: &mut Room) {
        Start(self, N).put(room);
    }
}

impl Token for bool {
    #[inline(always)]
    fn put(self, room: &mut Room) {
        Start(if self { b"true    " } else { b"false   " }, 5 - usize::from(self)).put(room);
    }
}

impl<T: Token> Token for Option<T> {
    #[inline(always)]
    fn put(self, room: &mut Room) {
        if let Some(token) = self {
            token.put(room);
        }
    }
}

impl<A: Token, B: Token> Token for (A, B) {
    #[inline(always)]
    fn put(self, room: &mut Room) {
        self.0.put(room);
        self.1.put(room);
    }
}

impl<A: Token, B: Token, C: Token> Token for (A, B, C) {
    #[inline(always)]
    fn put(self, room: &mut Room) {
        ((self.0, self.1), self.2).put(room);
    }
}
