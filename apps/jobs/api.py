from rest_framework import generics, serializers

from apps.accounts.models import Role

from .models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    class Meta:
        model = Job
        fields = ["id", "kind", "state", "attempts", "done", "total", "error", "created_at", "finished_at"]


class JobList(generics.ListAPIView[Job]):
    """Background work, the newest first."""

    roles = (Role.UNIT,)
    serializer_class = JobSerializer
    queryset = Job.objects.order_by("-created_at")


class JobDetail(generics.RetrieveAPIView[Job]):
    roles = (Role.UNIT,)
    serializer_class = JobSerializer
    queryset = Job.objects.all()
