// `Result` is what C holds. Included once per specialisation, after core/portable/element.inc.

#if defined(B4X_TAG_INT8)
typedef i32 Result;
#else
typedef Element Result;
#endif

B4X_FUNCTION Result to_result(Value sum) {
#if defined(B4X_TAG_INT8)
    return sum;
#else
    return to_element(sum);
#endif
}
