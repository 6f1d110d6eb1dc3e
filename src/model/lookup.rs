//! Finds the items that a person means by an id, however they have spelled it.

use super::{Board, Item};

/// `004/T-012` as `4/t12`.
pub fn normalised(id: &str) -> String {
    let mut plain = String::new();
    let mut chars = id.trim().chars().flat_map(char::to_lowercase).peekable();
    while let Some(c) = chars.next() {
        let is_padding = c == '0'
            && !plain.ends_with(|c: char| c.is_ascii_digit())
            && chars.peek().is_some_and(char::is_ascii_digit);
        let is_joint = c == '-'
            && plain.ends_with(char::is_alphabetic)
            && chars.peek().is_some_and(char::is_ascii_digit);
        plain.extend((!is_padding && !is_joint).then_some(c));
    }
    plain
}

/// The items of the first kind that has this id or folder name. Only then may a prefix or a scope be left out.
pub fn items_named<'a>(board: &'a Board, name: &str) -> Vec<&'a Item> {
    let name = normalised(name);
    let is_full = |item: &Item| {
        let id = name
            .strip_prefix(item.kind.name())
            .map_or(&*name, |rest| rest.trim_start_matches([' ', '-']));
        let own = normalised(item.id.as_str());
        own == name
            || own == id
            || item
                .folder
                .as_ref()
                .is_some_and(|folder| normalised(folder.path.file_name()) == name)
    };
    let is_short = |item: &Item| {
        let own = item.id.as_str();
        let number = own.split_once('-').filter(|_| own.starts_with(char::is_alphabetic));
        own.rsplit_once('/').or(number).is_some_and(|(_, short)| short == name)
    };
    for is_named in [&is_full as &dyn Fn(&Item) -> bool, &is_short] {
        for collection in &board.collections {
            let items = Vec::from_iter(
                collection.items.iter().map(|item| &**item).filter(|item| is_named(item)),
            );
            if !items.is_empty() {
                return items;
            }
        }
    }
    Vec::new()
}
