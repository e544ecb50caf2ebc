import torch
import torch.distributed as dist

dist.init_process_group("gloo")  # Reads RANK, WORLD_SIZE, MASTER_ADDR and MASTER_PORT.
total = torch.ones(1)
dist.all_reduce(total)
if dist.get_rank() == 0:
    print(f"{int(total)} processes took part")
dist.destroy_process_group()
