//! What the names in a broker's log folder tell.

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A path without its last part.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Whether a file is in a partition's folder that the broker does not serve, such as `orders-0.<uuid>-delete`.
pub fn is_given_up(path: &str) -> bool {
    has_given_up_suffix(folder_of(path)) && partition_of(path).is_some()
}

fn has_given_up_suffix(folder: &str) -> bool {
    ["-delete", "-future", "-stray"].iter().any(|suffix| folder.ends_with(suffix))
}

/// The offset in a segment's name, such as `00000000000000000042.log`.
pub fn base_offset_of(path: &str) -> Option<i64> {
    let (digits, rest) = file_name(path).split_at_checked(20)?;
    // A browser saves a second copy as `… (1).log`, and the broker adds a suffix before it deletes one.
    let is_segment = rest.contains(".log") && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| is_segment)
}

/// The topic and partition that a file's folder names, as in `orders-0/…`.
pub fn partition_of(path: &str) -> Option<(&str, i32)> {
    let mut folder = path.rsplit('/').nth(1)?;
    if has_given_up_suffix(folder) {
        folder = folder.rsplit_once('.')?.0;
    }
    let (topic, digits) = folder.rsplit_once('-')?;
    let is_legal = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
    let partition: i32 = digits.parse().ok()?;
    (!topic.is_empty() && topic.bytes().all(is_legal) && partition.to_string() == digits)
        .then_some((topic, partition))
}
