// For a kernel with a type tag: `Element` is what memory holds, `Value` what arithmetic uses.
// It is included once per specialisation, after core/portable/narrow_floats.h.

#if defined(B4X_TAG_FP16) || defined(B4X_TAG_BF16)
typedef u16 Element;
typedef float Value;
#elif defined(B4X_TAG_FP64)
typedef double Element;
typedef double Value;
#elif defined(B4X_TAG_INT8)
typedef i8 Element;
typedef i32 Value;
#elif defined(B4X_TAG_INT32)
typedef i32 Element;
typedef i32 Value;
#elif defined(B4X_TAG_INT64)
typedef i64 Element;
typedef i64 Value;
#else
typedef float Element;
typedef float Value;
#endif

B4X_FUNCTION Value to_value(Element element) {
#if defined(B4X_TAG_FP16)
    return fp16_to_float(element);
#elif defined(B4X_TAG_BF16)
    return bf16_to_float(element);
#else
    return element;
#endif
}

B4X_FUNCTION Element to_element(Value value) {
#if defined(B4X_TAG_FP16)
    return float_to_fp16(value);
#elif defined(B4X_TAG_BF16)
    return float_to_bf16(value);
#else
    return (Element)value;
#endif
}
