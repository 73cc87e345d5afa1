//! Declaring the core options, in the newest form that the frontend knows.

use std::ffi::{CString, c_char, c_uint};
use std::ptr;

use libretro_rs::sys::*;

use super::frontend::{Frontend, c_string};
use crate::machine::settings::Setting;
use crate::session::options::{Category, categories};

const MOST_VALUES: usize = RETRO_NUM_CORE_OPTION_VALUES_MAX as usize;
const NO_VALUES: [retro_core_option_value; MOST_VALUES] =
    [retro_core_option_value { value: ptr::null(), label: ptr::null() }; MOST_VALUES];

/// Owns the text that a declaration points to.
#[derive(Default)]
pub struct Strings(Vec<CString>);

impl Strings {
    pub fn add(&mut self, text: &str) -> *const c_char {
        self.0.push(c_string(text));
        self.0[self.0.len() - 1].as_ptr()
    }
}

/// The frontend copies the declaration.
pub fn declare(frontend: &Frontend) {
    let (categories, strings) = (categories(), &mut Strings::default());
    let settings =
        categories.iter().flat_map(|category| category.settings.iter().map(move |setting| (category, setting)));
    let mut definitions: Vec<_> =
        settings.clone().map(|(category, setting)| define(category, setting, strings)).collect();
    // SAFETY: The command fills in an `unsigned`.
    match unsafe { frontend.ask::<c_uint>(RETRO_ENVIRONMENT_GET_CORE_OPTIONS_VERSION, 0) }.unwrap_or(0) {
        0 => {
            let variables = settings.zip(&definitions).map(|((category, setting), definition)| {
                let values: Vec<_> = setting.values.iter().map(|(value, _)| *value).collect();
                let value = strings.add(&format!("{}; {}", full_name(category, setting), values.join("|")));
                retro_variable { key: definition.key, value }
            });
            // SAFETY: All zeros end the list, and `strings` outlives the call, in which the frontend copies it.
            unsafe { frontend.call(RETRO_ENVIRONMENT_SET_VARIABLES, terminated(variables).as_mut_ptr()) };
        }
        1 => {
            let older = definitions.iter().map(
                |&retro_core_option_v2_definition { key, desc, info, values, default_value, .. }| {
                    retro_core_option_definition { key, desc, info, values, default_value }
                },
            );
            // SAFETY: All zeros end the list, and `strings` outlives the call, in which the frontend copies it.
            unsafe { frontend.call(RETRO_ENVIRONMENT_SET_CORE_OPTIONS, terminated(older).as_mut_ptr()) };
        }
        // SAFETY: All zeros end both lists, and they and `strings` outlive the call, in which the frontend copies them.
        _ => unsafe {
            let mut categories = terminated(categories.iter().map(|category| retro_core_option_v2_category {
                key: strings.add(category.key),
                desc: strings.add(category.name),
                info: ptr::null(),
            }));
            definitions = terminated(definitions.into_iter());
            let all =
                retro_core_options_v2 { categories: categories.as_mut_ptr(), definitions: definitions.as_mut_ptr() };
            frontend.tell(RETRO_ENVIRONMENT_SET_CORE_OPTIONS_V2, all);
        },
    }
}

/// Hides the options of the machines that are not running.
pub fn show_for(frontend: &Frontend, running: Option<&str>) {
    for category in categories() {
        for setting in category.settings {
            let key = c_string(setting.key);
            let display = retro_core_option_display { key: key.as_ptr(), visible: category.shows_for(running) };
            // SAFETY: The command takes a `retro_core_option_display`, whose key outlives the call.
            unsafe { frontend.tell(RETRO_ENVIRONMENT_SET_CORE_OPTIONS_DISPLAY, display) };
        }
    }
}

/// A C array that ends in a zeroed entry.
///
/// # Safety
/// All zeros is a valid `T`.
pub unsafe fn terminated<T>(items: impl Iterator<Item = T>) -> Vec<T> {
    // SAFETY: The caller vouches that all zeros is a `T`.
    items.chain([unsafe { std::mem::zeroed() }]).collect()
}

fn full_name(category: &Category, setting: &Setting) -> String {
    format!("{} > {}", category.name, short_name(setting))
}

fn short_name(setting: &Setting) -> String {
    if setting.needs_restart { format!("{} (restart)", setting.name) } else { setting.name.into() }
}

fn define(category: &Category, setting: &Setting, strings: &mut Strings) -> retro_core_option_v2_definition {
    let mut values = NO_VALUES;
    for (slot, (value, label)) in values[..MOST_VALUES - 1].iter_mut().zip(setting.values) {
        *slot = retro_core_option_value { value: strings.add(value), label: strings.add(label) };
    }
    retro_core_option_v2_definition {
        key: strings.add(setting.key),
        desc: strings.add(&full_name(category, setting)),
        desc_categorized: strings.add(&short_name(setting)),
        info: strings.add(setting.about),
        info_categorized: ptr::null(),
        category_key: strings.add(category.key),
        values,
        default_value: values[0].value,
    }
}
