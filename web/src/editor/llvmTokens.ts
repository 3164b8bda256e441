// Colours for LLVM IR, by shape.

import { scanner } from "../lib/tokens";

const NAME = String.raw`(?:[-\w$.]+|"[^"\n]*")`;

export const llvmTokens = scanner({
  comment: ";.*",
  label: `^${NAME}:|(?<=label )%${NAME}`,
  string: String.raw`c?"[^"\n]*"`,
  type: String.raw`(?:i\d+|ptr|void|half|float|double|x86_fp80|fp128)(?![\w.])|%"?(?:struct|union|class)\.[^\s,*"]+"?`,
  literal: String.raw`-?\d[\w.]*(?:(?<=e)[-+]\d+)?|(?:true|false|null|undef|poison|zeroinitializer)\b|[!#][\w.]+`,
  keyword: String.raw`(?:define|declare|global|constant|type|attributes|target|call|invoke|br|switch|ret|unreachable|phi)\b`,
  // A global, or the first word of an instruction.
  operation: String.raw`@${NAME}|(?<=^[ \t]{1,8}(?:%\S{1,80} = )?)[a-z]\w*`,
  name: String.raw`%${NAME}|[\w.]+`,
});
