//! The lines of batch files.

/// Puts arguments in the place of `%0` to `%9`, variables in that of `%NAME%`, and `%` in that of `%%`.
pub fn expand(mut text: &[u8], argument: impl Fn(usize) -> Vec<u8>, variable: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let mut expanded = Vec::new();
    while let Some(at) = text.iter().position(|&byte| byte == b'%') {
        expanded.extend(&text[..at]);
        text = &text[at + 1..];
        let used = match (text.first(), text.iter().position(|&byte| byte == b'%')) {
            (Some(digit @ b'0'..=b'9'), _) => {
                expanded.extend(argument(usize::from(digit - b'0')));
                1
            }
            (_, Some(end)) => {
                expanded.extend(if end == 0 { vec![b'%'] } else { variable(&text[..end]) });
                end + 1
            }
            _ => 0,
        };
        text = &text[used..];
    }
    [&expanded, text].concat()
}
