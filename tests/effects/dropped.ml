open Effect
open Effect.Deep

type _ Effect.t += Abort : int -> int Effect.t

let rec descend n =
  if n = 0 then perform (Abort 42)
  else
    match descend (n - 1) with
    | x -> Printf.printf "%d\n" n; x
    | exception _ -> print_endline "-1"; 0

let run () =
  Printf.printf "%d\n" (match descend 3 with x -> x + 1 | effect Abort x, _ -> x);
  raise Not_found

let () = try run () with Not_found -> print_endline "7"
