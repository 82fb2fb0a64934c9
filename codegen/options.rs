//! Reading the options of `proto/k8s_types/options.proto`, as they are written.

use prost_types::UninterpretedOption;

/// The options that are set on one file, message or field, by the last part of their names.
#[derive(Clone, Default)]
pub struct Options(Vec<(String, Value)>);

#[derive(Clone)]
enum Value {
    Text(String),
    Message(Options),
}

impl Options {
    pub fn new(options: &[UninterpretedOption]) -> Self {
        let each = options.iter().map(|option| {
            let name = option.name.first().and_then(|name| name.name_part.rsplit('.').next()).unwrap_or_default();
            let value = match (&option.aggregate_value, &option.string_value) {
                (Some(tokens), _) => Value::Message(Self::from_tokens(&mut tokens.as_str())),
                (_, Some(bytes)) => Value::Text(String::from_utf8_lossy(bytes).into()),
                _ => Value::Text(option.identifier_value().into()),
            };
            (name.to_owned(), value)
        });
        Self(each.collect())
    }

    /// Reads `name : "text" inner { flag : true }`, up to a closing brace.
    fn from_tokens(rest: &mut &str) -> Self {
        let mut options = Self::default();
        while let Some(name) = next_token(rest).filter(|token| token != "}") {
            let value = match next_token(rest).as_deref() {
                Some("{") => Value::Message(Self::from_tokens(rest)),
                _ => Value::Text(next_token(rest).unwrap_or_default()),
            };
            options.0.push((name, value));
        }
        options
    }

    pub fn flag(&self, name: &str) -> bool {
        self.text(name) == Some("true")
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.texts(name).pop()
    }

    pub fn texts(&self, name: &str) -> Vec<&str> {
        let mut texts = Vec::new();
        for option in &self.0 {
            match option {
                (own, Value::Text(text)) if own == name => texts.push(text.as_str()),
                _ => {}
            }
        }
        texts
    }

    pub fn messages(&self, name: &str) -> Vec<&Self> {
        let each = self.0.iter().filter_map(|option| match option {
            (own, Value::Message(message)) if own == name => Some(message),
            _ => None,
        });
        each.collect()
    }
}

/// The parser puts one space between tokens, and escapes a string as Rust does a byte string.
fn next_token(rest: &mut &str) -> Option<String> {
    let (mut in_string, mut is_escaped) = (false, false);
    let end = rest.bytes().position(|byte| {
        in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        byte == b' ' && !in_string
    });
    let (token, after) = rest.split_at(end.unwrap_or(rest.len()));
    *rest = after.trim_start();
    if !token.starts_with('"') {
        return (!token.is_empty()).then(|| token.into());
    }
    String::from_utf8(syn::parse_str::<syn::LitByteStr>(&format!("b{token}")).ok()?.value()).ok()
}
