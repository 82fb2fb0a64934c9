//! The literal in which a named field is set, even at zero.

/// A struct literal in which every field that you name is set, even at zero, and the others are unset.
///
/// A plain field cannot tell `false` from unset, so a struct remembers which of its zeros were written: here, or in the
/// JSON or YAML that it was read from. An apply, a partial patch and plain serde send those zeros, and no others. `==`,
/// `Hash`, protobuf and this crate's `json` and `yaml` functions take no notice of them.
///
/// ```
/// use k8s_types::api::apps::v1::{Deployment, DeploymentSpec};
/// use k8s_types::api::core::v1::{Container, PodSpec, PodTemplateSpec};
/// use k8s_types::new;
///
/// let web = new!(Deployment {
///     spec: DeploymentSpec {
///         paused: false,
///         template: PodTemplateSpec {
///             spec: PodSpec { containers: vec![Container { args: vec![], ..Container::new("web", "web:1") }] },
///         },
///     },
/// });
/// assert_eq!(
///     serde_json::to_string(&web.spec)?,
///     r#"{"template":{"spec":{"containers":[{"name":"web","image":"web:1","args":[]}]}},"paused":false}"#
/// );
/// # Ok::<(), serde_json::Error>(())
/// ```
///
/// The literals inside it work the same: a field's value, the items of a `vec![..]`, and the one argument of a call
/// such as `boxed(..)`. Any other expression, and one in parentheses, is left as it is.
///
/// The compiler checks names and types as in any literal:
///
/// ```compile_fail,E0560
/// k8s_types::new!(k8s_types::api::apps::v1::DeploymentSpec { pawsed: false });
/// ```
#[macro_export]
macro_rules! new {
    ($($path:ident)::+ { $($fields:tt)* } $(,)?) => {
        $crate::__literal!(@fields [$($path)::+] [] $($fields)*)
    };
}

/// The steps of [`new!`]. Lists of fields and of items are taken one by one, since a literal is also an expression.
#[doc(hidden)]
#[macro_export]
macro_rules! __literal {
    (@fields $path:tt $done:tt) => {
        $crate::__literal!(@fields $path $done ..::core::default::Default::default())
    };
    (@fields [$($path:tt)+] [$($name:ident [$($value:tt)+])*] ..$base:expr) => {{
        let mut message = $($path)+ { $($name: $($value)+,)* ..$base };
        $crate::__mark_named(&mut message, &[$(::core::stringify!($name)),*]);
        message
    }};
    (@fields $path:tt [$($done:tt)*] $name:ident: $($inner:ident)::+ { $($fields:tt)* } $(, $($rest:tt)*)?) => {
        $crate::__literal!(@fields $path [$($done)* $name [$crate::new!($($inner)::+ { $($fields)* })]] $($($rest)*)?)
    };
    (@fields $path:tt [$($done:tt)*] $name:ident: $($call:ident)::+($($inner:tt)*) $(, $($rest:tt)*)?) => {
        $crate::__literal!(@fields $path [$($done)* $name [$crate::__literal!($($call)::+($($inner)*))]] $($($rest)*)?)
    };
    (@fields $path:tt [$($done:tt)*] $name:ident: vec![$($items:tt)*] $(, $($rest:tt)*)?) => {
        $crate::__literal!(@fields $path [$($done)* $name [$crate::__literal!(@items [] $($items)*)]] $($($rest)*)?)
    };
    (@fields $path:tt [$($done:tt)*] $name:ident: $value:expr $(, $($rest:tt)*)?) => {
        $crate::__literal!(@fields $path [$($done)* $name [$value]] $($($rest)*)?)
    };
    (@fields $path:tt [$($done:tt)*] $name:ident $(, $($rest:tt)*)?) => {
        $crate::__literal!(@fields $path [$($done)* $name [$name]] $($($rest)*)?)
    };

    (@items [$($done:expr,)*]) => { ::std::vec![$($done),*] };
    (@items [$($done:tt)*] $($path:ident)::+ { $($fields:tt)* } $(, $($rest:tt)*)?) => {
        $crate::__literal!(@items [$($done)* $crate::new!($($path)::+ { $($fields)* }),] $($($rest)*)?)
    };
    (@items [] $item:expr; $count:expr) => { ::std::vec![$item; $count] };
    (@items [$($done:tt)*] $item:expr $(, $($rest:tt)*)?) => {
        $crate::__literal!(@items [$($done)* $item,] $($($rest)*)?)
    };

    ($($path:ident)::+ { $($fields:tt)* } $(,)?) => { $crate::new!($($path)::+ { $($fields)* }) };
    (Some($($inner:tt)+) $(,)?) => { ::core::option::Option::Some($crate::__literal!($($inner)+)) };
    (Box::new($($inner:tt)+) $(,)?) => { ::std::boxed::Box::new($crate::__literal!($($inner)+)) };
    ($($function:ident)::+($($path:ident)::+ { $($fields:tt)* } $(,)?) $(,)?) => {
        $($function)::+($crate::new!($($path)::+ { $($fields)* }))
    };
    ($value:expr $(,)?) => { $value };
}
