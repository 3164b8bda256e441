open Effect
open Effect.Deep

type _ Effect.t += Ask : int Effect.t | Other : int Effect.t

let guarded () = try perform Other with Unhandled _ -> -1

let body () =
  Printf.printf "%d\n" (guarded ());
  Printf.printf "%d\n" (perform Ask);
  perform Other

let () =
  Printf.printf "%d\n" (guarded ());
  Printf.printf "%d\n"
    (match body () with x -> x | exception Unhandled _ -> -2 | effect Ask, k -> continue k 5)
