use proc_macro::TokenStream;

#[proc_macro]
pub fn dozen(_: TokenStream) -> TokenStream {
    "12".parse().unwrap()
}
