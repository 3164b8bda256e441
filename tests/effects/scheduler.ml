open Effect
open Effect.Deep

type _ Effect.t += Fork : (unit -> unit) -> unit Effect.t | Pause : unit Effect.t

let queue : (unit, unit) continuation Queue.t = Queue.create ()
let next () = if not (Queue.is_empty queue) then continue (Queue.pop queue) ()

let rec spawn task =
  match task () with
  | () -> next ()
  | exception Failure _ -> print_endline "-1"; next ()
  | effect Pause, k -> Queue.push k queue; next ()
  | effect Fork child, k -> Queue.push k queue; spawn child

let worker id turns () =
  for turn = 1 to turns do
    Printf.printf "%d %d\n" id turn;
    perform Pause
  done;
  if id = 2 then failwith "2"

let () =
  spawn (fun () ->
      perform (Fork (worker 1 3));
      perform (Fork (worker 2 1));
      perform (Fork (worker 3 2));
      print_endline "0");
  print_endline "99"
