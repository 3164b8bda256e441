open Effect
open Effect.Deep

type _ Effect.t += Step : int -> int Effect.t

let rec left n = if n > 20 then n else right (perform (Step n))
and right n = Printf.printf "%d\n" n; left (n + 1)

let run enter = Printf.printf "%d\n" (match enter 1 with x -> -x | effect Step n, k -> continue k (n * 2))
let () = run left; run right
