open Effect
open Effect.Deep

type _ Effect.t += Ask : int Effect.t
exception Failed of int

let body n = if n = 1 then try perform Ask with Failed _ -> -1 else if n = 2 then 0 else raise (Failed 0)

let run n =
  match body n with
  | _ -> raise (Failed 20)
  | exception Failed x -> raise (Failed (x + 30))
  | effect Ask, _ -> raise (Failed 10)

let () = List.iter (fun n -> try run n with Failed x -> Printf.printf "%d %d\n" n x) [ 1; 2; 3 ]
